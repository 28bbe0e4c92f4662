"""How much memory a worker may hold.

It is measured from outside. Under a limit on its own address space, a worker would not fail cleanly:
PDFium leaves a picture out when it gets no memory for it, and draws the rest.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sortroom.config import Limits
from sortroom.errors import SortroomError

CHECK_SECONDS = 0.05  # in which a process can fill about 100 MB
USUAL_MEGABYTES = 850  # besides large pictures; every analyzer, with PP-OCR, takes 400 to 650 for a page

expect: Callable[[int], None] = lambda size: None  # noqa: E731 (a worker passes it on to its Budget)
"""Told the bytes that a large picture or file may rightly take, before they are taken."""


class OverMemory(SortroomError):
    """A worker was stopped for the memory that it took."""


def held(process: int) -> int:
    """The bytes of memory that only this process and its descendants hold. 0 where there is no /proc."""
    total = 0
    with suppress(OSError):  # it has just ended
        for line in Path(f"/proc/{process}/status").read_bytes().splitlines():
            if line.startswith((b"RssAnon:", b"RssShmem:", b"VmSwap:")):
                total += 1024 * int(line.split()[1])
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            total += sum(held(int(child)) for child in children.read_text().split())
    return total


class Budget:
    """What one worker may hold, on top of its libraries, plugins and samples."""

    def __init__(self, process: int, limits: Limits) -> None:
        self._process, self._fixed = process, limits.memory
        self._loaded = self._pictures = 0
        self._before_loading: int | None = 0

    def start_task(self) -> None:
        self._pictures = 0

    def expect(self, size: int) -> None:
        """The task is about to decode pictures that may rightly take this many bytes."""
        self._pictures = max(self._pictures, size)

    def set_loading(self, loading: bool) -> None:
        """What a worker loads is no scan's doing, and grows with the number of senders."""
        if loading and self._before_loading is None:
            self._before_loading = held(self._process)
        elif not loading and self._before_loading is not None:
            self._loaded += max(held(self._process) - self._before_loading, 0)
            self._before_loading = None

    def check(self) -> None:
        """Raises OverMemory."""
        if self._before_loading is not None:
            return
        now, megabytes = held(self._process), self._fixed or USUAL_MEGABYTES + self._pictures / 1e6
        self._loaded = min(self._loaded, now)  # some of it has been given back
        if now - self._loaded > megabytes * 1e6:
            raise OverMemory(
                f"reading it takes more memory than limits.memory ({megabytes:,.0f} MB): "
                "raise that, then run `sortroom retry`"
            )
