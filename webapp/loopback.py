"""Tells this machine from any other."""

import ipaddress


def parse_address(text: str | None) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    """An IPv4 address is the same whether or not it came through an IPv6 socket."""
    try:
        address = ipaddress.ip_address(text or "")
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_loopback(host: str | None) -> bool:
    address = parse_address(host)
    return address.is_loopback if address else host == "localhost"
