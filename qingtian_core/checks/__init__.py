"""Checks claims against the records, and compares two days."""
