"""Walks the chain from the configuration to the audit log, and says which link is broken."""
