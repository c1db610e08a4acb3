"""Analysis by an agent, over the Agent Client Protocol."""
