"""Finds coding agents' stores on this machine, and lists them without touching anything else of the host's."""
