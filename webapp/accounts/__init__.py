"""Members, and the ways in which they and their programs get in."""
