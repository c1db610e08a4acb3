"""Benchmarks. Each compares within one run, and none is a test."""
