"""Caches that save reading a store again. Deleting one changes no answer."""
