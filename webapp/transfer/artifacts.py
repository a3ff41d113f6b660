"""claude.ai writes artifacts through tool calls. Here each becomes text, to be read, searched and sent on."""

from pathlib import PurePosixPath
from typing import NamedTuple

from webapp.protocol.events import Json
from webapp.transfer.foreign import Message
from webapp.transfer.markup import escaped, fenced

MOST_CHARS = 10_000_000  # Each small edit repeats its whole artifact. Past this, only the calls are kept.
MOST_ARTIFACTS = 200
LANGUAGES = {
    "text/markdown": "markdown",
    "text/html": "html",
    "image/svg+xml": "xml",
    "application/vnd.ant.react": "jsx",
}


class Artifact(NamedTuple):
    title: str
    language: str
    text: str

    @property
    def markdown(self) -> str:
        return f"**{escaped(self.title)}**\n\n{fenced(self.text, self.language)}"


class Artifacts:
    """Replays one conversation's edits, along each branch."""

    def __init__(self) -> None:
        self._after: dict[str | None, dict[str, Artifact]] = {}  # By message, then by name.
        self._room = MOST_CHARS

    def show(self, message: Message) -> None:
        """Call with parents first. Puts each artifact that the message wrote after its last call."""
        known = self._after.get(message.parent_id, {})
        last_calls = {}
        for position, block in enumerate(message.blocks):
            if self._room > 0 and len(known) < MOST_ARTIFACTS and (written := _written(block, known)):
                known = known | dict([written])
                last_calls[written[0]] = position
                self._room -= len(written[1].text)
        self._after[message.id] = known
        for name, position in sorted(last_calls.items(), key=lambda item: -item[1]):
            message.blocks.insert(position + 1, {"type": "text", "text": f"\n\n{known[name].markdown}\n\n"})


def _written(block: Json, known: dict[str, Artifact]) -> tuple[str, Artifact] | None:
    """An artifact's name, and what it is after this call."""
    match block.get("name"), block.get("input"):
        case "artifacts", {"id": str(name), "content": str(text), **rest} if text:
            title, language, _ = known.get(name, Artifact(name, "", ""))
            language = str(rest.get("language") or LANGUAGES.get(str(rest.get("type")), language))
            return name, Artifact(str(rest.get("title") or title), language, text)
        case "create_file", {"path": str(name), "file_text": str(text)}:
            path = PurePosixPath(name)
            return name, Artifact(path.name, path.suffix, text)
        case ("artifacts", {"id": str(name), "old_str": str(old), "new_str": str(new)}) | (
            "str_replace",
            {"path": str(name), "old_str": str(old), "new_str": str(new)},
        ) if name in known and old in known[name].text:
            return name, known[name]._replace(text=known[name].text.replace(old, new, 1))
    return None
