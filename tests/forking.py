"""Runs the command in a fork of a process that has done its imports, which are most of its time."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

PRELOADED = [__name__, "sortroom_daemon.cli", "sortroom_daemon.service.loop", "sortroom.operations"]
_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(PRELOADED)


def _command(command, folder, environment, outputs):
    from sortroom_daemon.cli import main

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    sys.argv = command
    main()


def run(command, folder, environment, timeout):
    with tempfile.TemporaryDirectory() as scratch:
        outputs = Path(scratch, "out"), Path(scratch, "err")
        process = _forks.Process(target=_command, args=(command, folder, environment, outputs))
        process.start()
        process.join(timeout)
        code = process.exitcode
        process.kill()
        return subprocess.CompletedProcess(command, code, *(path.read_text() for path in outputs))
