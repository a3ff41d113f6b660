"""Reads the items of a JSON file of any size, one at a time."""

import codecs
import itertools
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

import ijson

from webapp.protocol.events import Json, well_formed
from webapp.transfer.own import MAX_RECORD_BYTES, opens_a_record
from webapp.transfer.records import Broken


class Limits(NamedTuple):
    size: int
    depth: int


USUAL = Limits(40_000_000, 100)
OWN = Limits(MAX_RECORD_BYTES, 200)  # Room for whatever Rillet exports, which includes all that it has imported.
MOST_SKIPPED_DEPTH = 100_000  # The parser's own stack grows with it.
BYTES_PER_VALUE = 24  # What each value counts for, besides its text, so that many small ones have a limit too.

STARTS: dict[str, type] = {"start_map": dict, "start_array": list}
ENDS = ("end_map", "end_array")

Event = tuple[str, Any]


class Unreadable(Exception):
    """The rest of the file cannot be read. The message finishes a sentence that starts with its name."""


@dataclass
class _Size:
    so_far: int = 0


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
        yield _value(first, events, _Size())


def _unwrapped(events: Iterator[Event]) -> Iterator[object]:
    fields: Json | None = {}
    size = _Size()
    while (event := next(events))[0] != "end_map":
        name, first = event[1], next(events)
        if name == "conversations" and first[0] == "start_array":
            fields = None
            yield from _elements(events)
        elif isinstance(value := _value(first, events, size), Broken):
            raise Unreadable(f"cannot be read: {value}")
        elif fields is not None:
            fields[name] = value
            size.so_far += len(name)
    if fields is not None:
        yield fields


def _value(first: Event, events: Iterator[Event], item_size: _Size) -> object:
    """ijson's own builder has no limits, and cannot pass over a value that exceeds them."""
    whole: list[object] = []
    parents: list[Any] = []
    container: Any = whole
    key, size = "", item_size.so_far
    most_size, most_depth = USUAL
    for kind, value in itertools.chain([first], events):
        if kind == "map_key":
            key = value
            size += len(key)
            continue
        if kind in ENDS:
            container = parents.pop()
        else:
            size += BYTES_PER_VALUE + len(value) if kind == "string" else BYTES_PER_VALUE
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
            if size > most_size or len(parents) > most_depth:
                most_size, most_depth = limits = OWN if opens_a_record(whole[0]) else USUAL
                if excess := _excess(size, len(parents), limits):
                    _pass_over(events, len(parents))
                    return Broken(excess)
        if not parents:
            break
    item_size.so_far = size
    return whole[0]


def _excess(size: int, depth: int, limits: Limits) -> str | None:
    if size > limits.size:
        return f"it is larger than the limit of {limits.size / 1e6:g} MB"
    return f"it is nested more than {limits.depth} deep" if depth > limits.depth else None


def _pass_over(events: Iterator[Event], depth: int) -> None:
    while depth:
        kind, _ = next(events)
        depth += (kind in STARTS) - (kind in ENDS)
        if depth > MOST_SKIPPED_DEPTH:
            raise Unreadable(f"is nested more than {USUAL.depth} deep")


def _events(chunks: Iterable[bytes]) -> Iterator[Event]:
    events = ijson.sendable_list()
    # With `use_float`, one integer beyond 64 bits would end the reading.
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    held, silent = "", 0
    try:
        for text in _decoded(chunks):
            if (silent := silent + len(text)) > OWN.size:
                raise Unreadable(f"holds one text that is over the limit of {OWN.size / 1e6:g} MB")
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
