"""Stamps and other text laid over photographs."""
