"""The schema, its migrations and every query. Functions here take an open connection and never commit."""
