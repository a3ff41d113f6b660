"""The Messages API's wire format, with no I/O: bytes in, events and messages out."""
