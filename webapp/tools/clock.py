"""The built-in tool, which reads the clock and nothing else."""

from datetime import datetime
from zoneinfo import ZoneInfo

from webapp.protocol.events import Json
from webapp.tools.tool import Result, Tool, text_block


def _current_time(arguments: Json) -> Result:
    name = arguments.get("timezone")
    try:
        now = datetime.now(ZoneInfo(name)) if name else datetime.now().astimezone()
    except (KeyError, ValueError, TypeError, OSError):
        return Result.error(f"There is no time zone {name!r}. Give an IANA name, such as Europe/Paris.")
    return Result([text_block(f"{now:%A %Y-%m-%d %H:%M:%S %Z (UTC%z)}")])


CLOCK = Tool(
    name="get_current_time",
    description="Gives the current date and time, in the server's time zone unless another is named.",
    input_schema={
        "type": "object",
        "properties": {"timezone": {"type": "string", "description": "An IANA name, such as Asia/Tokyo."}},
    },
    run=_current_time,
)
