"""An open workspace."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Self, TypeVar

from sortroom.config import Config
from sortroom.filing.journal import Filer
from sortroom.index import Index
from sortroom.senders import Sample, Tree
from sortroom.work.pool import Pool

Item = TypeVar("Item")
Result = TypeVar("Result")


class Mailroom:
    """The index, the filer and the workers of one workspace. Any thread may use it."""

    def __init__(self, config: Config, workers: Pool | None = None) -> None:
        self.config = config
        self.index = Index(config)
        self.filer = Filer(config, self.index.database)
        self.logos = Tree(config.logos)
        self.workers = workers or Pool(config)

    def taught(self) -> list[Sample]:
        return self.logos.current()[0]

    def each(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Like `map`, with every worker busy."""
        pending = iter(items)
        with ThreadPoolExecutor(self.workers.size) as threads:
            ahead = [threads.submit(work, item) for item in islice(pending, 2 * self.workers.size)]
            while ahead:
                ahead += [threads.submit(work, item) for item in islice(pending, 1)]
                yield ahead.pop(0).result()

    def close(self) -> None:
        self.workers.close()
        self.index.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
