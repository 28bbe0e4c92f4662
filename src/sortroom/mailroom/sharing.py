"""Sharing the pages of a long scan among all workers, since one alone would read for minutes."""

from dataclasses import replace

from sortroom.filing.journal import Changed
from sortroom.jobs import Analysis, Job
from sortroom.mailroom import parts
from sortroom.mailroom.room import Mailroom

SHARES = 4  # for each worker: enough to even out slow pages, though each opens the file anew


def examine(room: Mailroom, job: Job) -> Analysis:
    """As the pool does. Raises Changed if the file changes between the first job and the last."""
    workers = room.workers
    first = workers.examine(replace(job, may_share=workers.size > 1 and not job.done))
    if not first.unread:
        return first
    count, readings = min(SHARES * workers.size, len(first.unread)), job.readings | first.readings
    shares = (replace(job, only_reads=first.unread[start::count]) for start in range(count))
    with room.sharing:
        for share in room.each(workers.examine, shares):
            readings |= share.readings if share.sha256 == first.sha256 else {}
    last = workers.examine(
        replace(job, known=first.findings, done=first.ran, readings=readings, recheck=False)
    )
    if last.sha256 != first.sha256:
        parts.discard(room.config, last)
        raise Changed(f"{job.path} has changed while it was read.")
    senders = first.senders or last.senders
    return replace(last, ran=first.ran | last.ran, senders=senders, readings=readings | last.readings)
