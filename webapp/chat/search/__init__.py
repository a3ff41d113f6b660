"""Search over titles and turns: what counts as a word, keeping the index up to date, and showing a hit."""
