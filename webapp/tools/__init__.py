"""The tools that Rillet runs for the model: a built-in one, and those of MCP servers."""
