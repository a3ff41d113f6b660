"""Turns bytes into something that the API is sure to accept. Slow, so call it in a thread."""
