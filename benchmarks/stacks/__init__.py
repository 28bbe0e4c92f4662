"""Cutting stacks."""
