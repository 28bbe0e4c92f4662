"""An open workspace, and what happens in it by itself. `intake` shows a scan's way from top to bottom."""

from sortroom.mailroom.room import Mailroom

__all__ = ["Mailroom"]
