"""Results as lines for a person."""
