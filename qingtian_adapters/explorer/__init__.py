"""The page at /memory, for the owner alone."""
