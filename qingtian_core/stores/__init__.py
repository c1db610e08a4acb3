"""Keeps what is known of each store in step with the store as it is now."""
