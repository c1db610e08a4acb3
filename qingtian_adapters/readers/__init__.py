"""Readers of stores. None of them can write."""
