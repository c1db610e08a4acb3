"""Finds entries by topic, and knows when a topic is not there."""
