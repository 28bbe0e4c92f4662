"""SIGKILL before or after a call that changes a disk or commits."""

import itertools
import multiprocessing
import os
import signal

from sqlalchemy import Connection

from sortroom import posix
from sortroom.filing import disk
from sortroom.mailroom import Mailroom

EFFECTS = [(os, name) for name in ("rename", "link", "unlink", "fsync", "chmod", "utime")]
EFFECTS += [(posix, "rename_without_replacing"), (disk, "begin"), (Connection, "commit")]


def killed_at(step, config, work, effects=EFFECTS):
    """Do the work in a process that dies at that boundary. Returns whether it got that far."""

    def child():
        boundaries = itertools.count()

        def boundary():
            if next(boundaries) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        def guarded(call):
            def effect(*arguments, **options):
                boundary()
                result = call(*arguments, **options)
                boundary()
                return result

            return effect

        room = Mailroom(config)
        for owner, name in effects:
            setattr(owner, name, guarded(getattr(owner, name)))
        work(room)

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0
