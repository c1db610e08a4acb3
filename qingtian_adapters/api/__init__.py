"""The Memory API: its server, its description, and the client that binds the transport port to it."""
