"""Work in flight, each piece in a thread that waits for a worker."""

import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

SLOW_SECONDS = 5.0  # after which a job gives up its lane, so that a long scan holds up no letter


class Lanes[Key: Hashable]:
    def __init__(self, size: int, on_done: Callable[[], None]) -> None:
        self._size, self._on_done = size, on_done
        self._threads = ThreadPoolExecutor(2 * size)
        self.running: dict[Key, tuple[Future[Any], float]] = {}

    @property
    def free(self) -> int:
        recent = time.monotonic() - SLOW_SECONDS
        working = [started for future, started in self.running.values() if not future.done()]
        return max(
            min(self._size - sum(started > recent for started in working), 2 * self._size - len(working)), 0
        )

    def start(self, key: Key, work: Callable[[], Any]) -> None:
        future = self._threads.submit(work)
        self.running[key] = future, time.monotonic()
        future.add_done_callback(lambda _: self._on_done())

    def finished(self) -> Iterator[tuple[Key, Future[Any]]]:
        for key in [key for key, (future, _) in self.running.items() if future.done()]:
            yield key, self.running.pop(key)[0]

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
