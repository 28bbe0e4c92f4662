"""Moving files, exactly once. Every move goes through `journal.Filer`."""

CLAIM_PREFIX = ".sortroom-claim-"
"""Starts the hidden name of a scan that is being moved."""
KEPT = ".sortroom-kept"
"""The hidden folder, beside where they arrived, of files that their writer may still have open."""
MAIL_PREFIX = ".sortroom-mail-"
"""Starts the hidden name of a message that is being downloaded into an inbox."""
