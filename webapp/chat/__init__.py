"""Conversations: their branches, their settings, and the requests that carry them on."""
