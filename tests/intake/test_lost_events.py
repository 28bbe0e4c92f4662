import signal
import subprocess
import sys
from pathlib import Path

import psutil

from tests.office import eventually

WATCH = """
import sys
from pathlib import Path
from sortroom_daemon.inbox.events import Hints

hints = Hints(lambda: None)
hints.watch([Path(sys.argv[1])])
for path in sys.stdin:
    print(hints.about(path.strip()), flush=True)
"""


def test_hints_are_forgotten_when_the_kernel_has_dropped_events(office):
    command = [sys.executable, "-c", WATCH, office.inbox]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as watcher:

        def has_hint():
            print(office.inbox / "a.png", file=watcher.stdin, flush=True)
            return watcher.stdout.readline().strip() != "None"

        assert not has_hint()
        office.drop("a.png", b"scan")
        eventually(has_hint)
        watcher.send_signal(signal.SIGSTOP)
        try:
            eventually(lambda: psutil.Process(watcher.pid).status() == psutil.STATUS_STOPPED)
            for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())):
                (office.inbox / f"{number % 2}.png").write_bytes(b"x")  # the kernel merges repeats
        finally:
            watcher.send_signal(signal.SIGCONT)
        eventually(lambda: not has_hint())
