"""The index: what is known about each document, and how to ask for it."""

from sortroom.index.documents import Document, Event
from sortroom.index.reading import Index

__all__ = ["Document", "Event", "Index"]
