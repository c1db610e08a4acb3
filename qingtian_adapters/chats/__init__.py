"""Streams transcripts and exports, and keeps only what the person and the assistant said."""
