"""The daemon itself: its filing rate when analysis is free, and its memory, descriptors and idle cost."""

import os
import shutil
import time
from contextlib import nullcontext

import psutil

from benchmarks.speed.timing import seconds, until
from sortroom import posix, specimens
from sortroom.work.pool import IDLE_SECONDS
from tests import servers
from tests.office import Office, encoded, scan

BURST, CLUSTER_BURST, SOAK, ROUND = 20_000, 3000, 800, 200


def _count(office):
    return office.rows("SELECT coalesce(max(id), 0) AS n FROM documents")[0]["n"]


def _processor_seconds(process):
    return sum(process.cpu_times()[:2])


def _bare_moves_per_second(folder, count=2000):
    """The peer: a loop that renames each file and syncs it and its folder, with no index and no journal."""
    folder.mkdir()
    for number in range(count):
        (folder / str(number)).write_bytes(scan(number))

    def move():
        for number in range(count):
            posix.sync((folder / str(number)).rename(folder / f"moved {number}"))
            posix.sync(folder)

    return count / seconds(move)


def filing_rate(office, count):
    return _burst(office, count)[0]


def _burst(office, count):
    """Drop them all at once on a running daemon, which overflows inotify.

    Gives the scans filed in a second, and the daemon's processor seconds for each, its chores included.
    """
    (heap := office.root / "heap").mkdir()
    for number in range(count):
        (heap / f"{number}.png").write_bytes(scan(number))
    with office.daemon() as daemon:
        process = psutil.Process(daemon.pid)
        before, began, spent = _count(office), time.perf_counter(), _processor_seconds(process)
        for name in os.listdir(heap):
            os.rename(heap / name, office.inbox / name)
        until(lambda: _count(office) >= before + count, 0.2)
        rate = count / (time.perf_counter() - began)
        until(lambda: not office.rows("SELECT * FROM chores LIMIT 1"), 0.2)
        spent = _processor_seconds(process) - spent
    heap.rmdir()
    return rate, spent / count


def burst(scratch, data):
    office = Office(scratch)
    office.plain(workers=None)
    rate, bare = filing_rate(office, BURST), _bare_moves_per_second(scratch / "bare")
    print(f"{rate:.0f} scans a second, {rate / bare:.2f} x a bare synced rename ({bare:.0f} a second)")


def cluster(scratch, data):
    """The daemon's own processor time for a scan, through Celery and without. Every analyzer is off."""
    costs = {}
    with servers.redis(servers.free_port()) as broker:
        for name, keys in (("local", {}), ("Celery", {"cluster": {"broker": broker}})):
            office = Office(scratch / name)
            office.plain(workers=None, **keys)
            with office.start("worker", log="worker") if keys else nullcontext():
                rate, costs[name] = _burst(office, CLUSTER_BURST)
            print(f"{name}: {rate:.0f} scans a second, {1000 * costs[name]:.1f} ms of the daemon's time each")
    print(f"Celery costs the daemon {costs['Celery'] / costs['local']:.2f} x as much")


def _use(process):
    family = process.children()
    return (
        process.memory_info().rss / 1e6,
        process.num_fds(),
        max((c.memory_info().rss for c in family), default=0) / 1e6,
        sum(c.num_fds() for c in family),
    )


def soak(scratch, data):
    """Every analyzer on every scan."""
    office = Office(scratch)
    office.configure(workers=None, desk={"port": 0})
    office.teach("Northwind Bank", "finance")
    kinds = ("PDF", "TIFF", "JPEG", "PNG")
    pages = [
        encoded(specimens.letter(c, dpi=150).convert("L"), k)
        for c in ("Northwind Bank", "Halcyon Energy")
        for k in kinds
    ]
    with office.daemon() as daemon:
        process = psutil.Process(daemon.pid)
        for start in range(0, SOAK, ROUND):
            for number in range(start, start + ROUND):
                office.drop(f"{number}", pages[number % len(pages)] + b"\n%d" % number)
            until(
                lambda: not any(office.inbox.iterdir()) and not office.rows("SELECT * FROM chores LIMIT 1"),
                0.5,
            )
            line = "{} scans: daemon {:.0f} MB, {} descriptors; largest worker {:.0f} MB; {} in workers"
            print(line.format(start + ROUND, *_use(process)), flush=True)
            shutil.rmtree(office.root / "departments/finance")
        until(lambda: not process.children(), IDLE_SECONDS / 20)
        before = _processor_seconds(process)
        time.sleep(60)
        share = (_processor_seconds(process) - before) / 60
        print(f"idle, with the desk: {share:.2%} of a core, {_use(process)[0]:.0f} MB")
