"""The MCP front door. Importing the SDK takes most of a second, so only `server` does."""
