"""Answers a question about days."""
