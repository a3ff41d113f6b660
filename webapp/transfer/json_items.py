"""Reads the items of a JSON file of any size, one at a time."""

import codecs
import itertools
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import ijson

from webapp.protocol.events import Json, well_formed
from webapp.transfer.records import Broken

MAX_ITEM_BYTES = 40_000_000
MAX_DEPTH = 100
BYTES_PER_VALUE = 24  # What each value counts for, besides its text, so that many small ones have a limit too.

TOO_LARGE = f"it is larger than the limit of {MAX_ITEM_BYTES / 1e6:g} MB"

STARTS: dict[str, type] = {"start_map": dict, "start_array": list}
ENDS = ("end_map", "end_array")

Event = tuple[str, Any]


class Unreadable(Exception):
    """The rest of the file cannot be read. The message finishes a sentence that starts with its name."""


@dataclass
class _Room:
    left: int = MAX_ITEM_BYTES


def items(chunks: Iterable[bytes]) -> Iterator[object]:
    """The elements of an array or of `{"conversations": […]}`, else the one value. `Broken` stands in for a bad one."""
    events = _events(chunks)
    for kind, value in events:
        if kind == "start_array":
            yield from _elements(events)
        elif kind == "start_map":
            yield from _unwrapped(events)
        else:
            yield value


def _elements(events: Iterator[Event]) -> Iterator[object]:
    while (first := next(events))[0] != "end_array":
        yield _value(first, events, _Room())


def _unwrapped(events: Iterator[Event]) -> Iterator[object]:
    fields: Json | None = {}
    room = _Room()
    while (event := next(events))[0] != "end_map":
        name, first = event[1], next(events)
        if name == "conversations" and first[0] == "start_array":
            fields = None
            yield from _elements(events)
        elif isinstance(value := _value(first, events, room), Broken):
            raise Unreadable(f"cannot be read: {value}")
        elif fields is not None:
            fields[name] = value
            room.left -= len(name)
    if fields is not None:
        yield fields


def _value(first: Event, events: Iterator[Event], room: _Room) -> object:
    """ijson's own builder has no limits, and cannot pass over a value that exceeds them."""
    whole: list[object] = []
    parents: list[Any] = []
    container: Any = whole
    key, left = "", room.left
    for kind, value in itertools.chain([first], events):
        if kind == "map_key":
            key = value
            left -= len(key)
            continue
        if kind in ENDS:
            container = parents.pop()
        else:
            left -= BYTES_PER_VALUE + len(value) if kind == "string" else BYTES_PER_VALUE
            if opens := STARTS.get(kind):
                value = opens()
            elif type(value) is Decimal:
                value = float(value)
            if type(container) is dict:
                container[key] = value
            else:
                container.append(value)
            if opens:
                parents.append(container)
                container = value
            if left < 0 or len(parents) > MAX_DEPTH:
                _pass_over(events, len(parents))
                return Broken(TOO_LARGE if left < 0 else f"it is nested more than {MAX_DEPTH} deep")
        if not parents:
            break
    room.left = left
    return whole[0]


def _pass_over(events: Iterator[Event], depth: int) -> None:
    while depth:
        kind, _ = next(events)
        depth += (kind in STARTS) - (kind in ENDS)
        if depth > 1000 * MAX_DEPTH:  # The parser's own stack grows with it.
            raise Unreadable(f"is nested more than {MAX_DEPTH} deep")


def _events(chunks: Iterable[bytes]) -> Iterator[Event]:
    events = ijson.sendable_list()
    # With `use_float`, one integer beyond 64 bits would end the reading.
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    held, silent = "", 0
    try:
        for text in _decoded(chunks):
            if (silent := silent + len(text)) > MAX_ITEM_BYTES:
                raise Unreadable(f"holds one text that is over the limit of {MAX_ITEM_BYTES / 1e6:g} MB")
            # No escape goes on past a quote, so none is cut in two.
            before, quote, after = text.rpartition('"')
            if quote:
                parser.send(well_formed(held + before + quote))
                held = ""
            held += after
            silent = 0 if events else silent
            yield from events
            events.clear()
        parser.send(well_formed(held + " "))
        parser.close()
    except ijson.JSONError as error:
        yield from events
        raise Unreadable(_cause(error)) from None
    except (ArithmeticError, SystemError):  # The latter is how ijson passes on Python's refusal of a huge integer.
        raise Unreadable("holds a number that is too large") from None
    yield from events


def _cause(error: ijson.JSONError) -> str:
    said = error.args[0]  # Bytes, if its quotation of the file cuts a character in two.
    line = (said.decode(errors="replace") if isinstance(said, bytes) else said).splitlines()[0]
    cause = line.rpartition("error: ")[2].rstrip(".")
    return "is cut short. Download it again" if "premature EOF" in cause else f"is not well-formed JSON ({cause})"


def _decoded(chunks: Iterable[bytes]) -> Iterator[str]:
    decoder = None
    for chunk in chunks:
        decoder = decoder or codecs.getincrementaldecoder(json.detect_encoding(chunk))()
        try:
            yield decoder.decode(chunk)
        except UnicodeDecodeError as error:  # What comes before the damage is still good.
            yield error.object[: error.start].decode(error.encoding).removeprefix("\ufeff")
            raise Unreadable("is neither a zip nor JSON in UTF-8") from None
