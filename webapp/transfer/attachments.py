"""The files of another product's conversation, which may be gone, unusable or too many."""

from collections.abc import Callable

from webapp.media.kinds import TEXT
from webapp.store.files import File
from webapp.transfer.files import checked
from webapp.transfer.foreign import Message
from webapp.transfer.intake import Intake, derived_id
from webapp.transfer.records import Broken

# A conversation takes images and PDFs up to these, which leave room to go on with it on any model.
MOST_MEDIA_BYTES, MOST_PICTURES = 15_000_000, 80


class Attachments:
    """Stores one conversation's files."""

    def __init__(self, intake: Intake, conversation_id: str) -> None:
        self._intake, self._conversation_id = intake, conversation_id
        self._media_bytes = self._pictures = 0

    def attach(self, message: Message, key: str, name: str, read: Callable[[], bytes] | None) -> None:
        """A file that cannot be kept leaves a line in the message, for the reader and for the model."""
        if read is None:
            return message.say(f"[The export does not hold the attached file “{name}”.]")
        file_id = derived_id(self._conversation_id, key)
        try:
            self._intake.add_file(file_id, lambda: checked(name, read()), self._take_room)
        except Broken as error:
            return message.say(f"[An attached file was not imported. {error}]")
        return message.files.append(file_id)

    def _take_room(self, file: File) -> None:
        if file.media_type != TEXT:
            size, pictures = self._media_bytes + file.size, self._pictures + (file.pages or 1)
            if size > MOST_MEDIA_BYTES or pictures > MOST_PICTURES:
                raise Broken(f"“{file.name}” would leave the conversation no room to go on.")
            self._media_bytes, self._pictures = size, pictures
