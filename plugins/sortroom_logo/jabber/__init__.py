"""Jabber's classifier and its features."""
