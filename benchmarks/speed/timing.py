"""Clocks and peers."""

import os
import re
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.sets import labels
from sortroom import posix

POPPLER = 'pdftotext "$0" - && pdftoppm -r 60 -l 1 "$0"'  # a PDF's text and a thumbnail


def seconds(work, repeats=1):
    """The median."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def until(condition, every=0.005):
    """Seconds until it holds."""
    began = time.perf_counter()
    while not condition():
        time.sleep(every)
    return time.perf_counter() - began


def peer(*commands):
    """Seconds for all of the commands, with one single-threaded process on each core."""
    run = partial(
        subprocess.run, env={**os.environ, "OMP_THREAD_LIMIT": "1"}, capture_output=True, check=True
    )
    with ThreadPoolExecutor(posix.usable_cores()) as threads:
        return seconds(lambda: list(threads.map(run, commands)))


def desk_of(office):
    """A running daemon's address and secret, once it has printed them."""
    until(lambda: "token=" in office.log)
    return re.search(r"(http\S+)/\?token=(\S+)", office.log).groups()


def letters(data):
    """The labelled letters, each with its path."""
    return [{**row, "path": data / "letters" / row["file"]} for row in labels(data / "letters")]


def teach(office, rows):
    for row in rows:
        if row["expect"] == "sample":
            office.run(
                "learn",
                row["path"],
                "--box",
                row["box"],
                "--sender",
                row["sender"],
                "--department",
                row["sender"],
            )
