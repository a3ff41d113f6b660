"""A tool, wherever it comes from."""

from collections.abc import Callable
from typing import NamedTuple, Self

from webapp.protocol.events import Json


class Result(NamedTuple):
    content: list[Json]  # Text and image blocks.
    is_error: bool = False

    @classmethod
    def error(cls, text: str) -> Self:
        return cls([text_block(text)], is_error=True)


class Tool(NamedTuple):
    name: str
    description: str
    input_schema: Json
    run: Callable[[Json], Result]
    server: str | None = None

    @property
    def definition(self) -> Json:
        return {"name": self.name, "description": self.description, "input_schema": self.input_schema}


def text_block(text: str) -> Json:
    return {"type": "text", "text": text}
