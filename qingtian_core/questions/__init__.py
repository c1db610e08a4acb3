"""Reads the dates out of a question: `tokens`, then `rules`, then `reading`."""
