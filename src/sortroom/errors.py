"""Errors that are shown to the user as they are, with no traceback."""


class SortroomError(Exception):
    """The message names the file, the cause and the next step."""

    exit_code = 1


class ConfigError(SortroomError):
    """The configuration cannot be used."""

    exit_code = 2


class BadName(SortroomError, ValueError):
    """A sender or department cannot have this name."""


class NotFound(SortroomError):
    """The index has no such document."""


class Forbidden(SortroomError):
    """This user may not do that."""


class UnreadableScan(SortroomError):
    """The file is not a scan that can be read, and waiting will not change that."""


class IncompleteScan(UnreadableScan):
    """The file is empty, cut off or garbled. Its writer may not have finished."""


class OverLimit(UnreadableScan):
    """An e-mail or a zip holds too much, so that none of it is unpacked."""


class Headless(UnreadableScan):
    """The file begins like no known kind of file, so it may be the tail of another."""


class UnknownStart(Headless):
    """The file begins with data that means nothing."""


class UnwrittenStart(Headless, IncompleteScan):
    """The file begins with zeros, or is too short to tell."""


class Unavailable(SortroomError):
    """A disk, share, database or broker is out of order. The same work can be tried again later."""
