"""What can be done in a workspace. The daemon, the command line and the desk all call these functions."""

from sortroom.mailroom.room import Mailroom

__all__ = ["Mailroom"]
