"""Parsers for values given as text. Each ValueError completes a sentence that names where the text came from."""

import ipaddress
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

ID_PATTERN = r"[A-Za-z0-9_-]{1,64}"


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise ValueError(f"must be a whole number from {low} to {high}")
        return int(text)

    return parse


def switch(text: str) -> bool:
    on, off = ("1", "true", "yes", "on"), ("0", "false", "no", "off")
    if text.lower() not in on + off:
        raise ValueError("must be true or false")
    return text.lower() in on


def header_value(text: str) -> str:
    if not (text and text.isascii() and text.isprintable()):
        raise ValueError("must be one line of plain ASCII text; copy it again")
    return text


def header_lines(text: str) -> tuple[tuple[str, str], ...]:
    lines = filter(None, map(str.strip, text.splitlines()))
    headers = [re.fullmatch(r"([\w-]+) *: *([ -~]+)", line, re.ASCII) for line in lines]
    if not all(headers):
        raise ValueError("must be lines of plain ASCII text like `Name: value`")
    return tuple((header[1].lower(), header[2]) for header in headers if header)


def base_url(text: str) -> str:
    """The URL that API paths are appended to, whether or not it was given with `/v1`."""
    try:
        url = urlsplit(text)
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        usable = False
    if not usable or not text.isprintable() or any(mark in text for mark in " ?#") or "@" in url.netloc:
        raise ValueError("must be a URL like https://api.anthropic.com, without a password or a query")
    return url.geturl().rstrip("/").removesuffix("/v1")


def postgres_url(text: str) -> str:
    if not text.startswith(("postgres://", "postgresql://")):
        raise ValueError("must start with postgres://")
    if re.match(r"\w+://[^:/]*:[^@]*@[^?]*@", text):  # Else half of the password would be looked up as a host.
        raise ValueError("must have %40 in place of each @ in its password")
    return text


class Proxies(NamedTuple):
    networks: tuple[ipaddress.IPv4Network | ipaddress.IPv6Network, ...] = ()
    any_peer: bool = False  # For a platform whose router is the only way in, and has no fixed address.


def proxies(text: str) -> Proxies:
    names = text.replace(",", " ").split()
    try:
        return Proxies(tuple(ipaddress.ip_network(name, False) for name in names if name != "*"), "*" in names)
    except ValueError:
        raise ValueError("must be addresses or networks, such as 127.0.0.1,10.0.0.0/8, or *") from None


def folder(text: str) -> Path:
    return Path(text).expanduser().absolute()
