"""A reply is an append-only, timed log of events. One producer writes it; everything else reads it."""
