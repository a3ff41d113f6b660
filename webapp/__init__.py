"""Rillet: a browser chat for Claude."""
