"""What agents use: the tools, the MCP server, the Hermes provider and the skill text."""
