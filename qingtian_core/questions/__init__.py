"""Reads the dates out of a question: `tokens`, `numbers`, `dated`, `rules`, `series`, and then `reading`."""
