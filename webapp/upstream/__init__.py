"""The HTTP client for the Messages API, or for anything that speaks it."""
