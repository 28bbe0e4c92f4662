"""Where a document stands, and who put it there."""

from enum import StrEnum


class Status(StrEnum):
    FILING = "filing"
    """For the moment of its first move."""
    WAITING = "waiting"
    """A part that is not yet placed, or a feeder's pass that waits for the other."""
    FILED = "filed"
    REVIEW = "review"
    DUPLICATE = "duplicate"
    FAILED = "failed"
    SPLIT = "split"
    DELETED = "deleted"


FOLDERS = {
    Status.FILED: "departments",
    Status.REVIEW: "review",
    Status.DUPLICATE: "duplicates",
    Status.FAILED: "failed",
    Status.SPLIT: "originals",
    Status.DELETED: "trash",
}
"""The config's key for the folder of each status."""


DATE_SOURCES = ("document", "stamp", "person", "arrival")


class By(StrEnum):
    """What `decided_by` holds, besides the title of a rule or a plugin."""

    LOGO = "logo"
    PERSON = "person"
    HASH = "hash"
    READING = "reading"
    SPLITTING = "splitting"
    COLLATING = "collating"
    RECOVERY = "recovery"
    IMPORT = "import"
    RESCAN = "rescan"
