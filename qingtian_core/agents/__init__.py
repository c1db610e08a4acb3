"""Coding agents' memory and chats: where each file belongs, and what its parts apply to."""
