"""An open workspace."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Self

from sortroom import configfile
from sortroom.config import Config
from sortroom.errors import NotFound
from sortroom.filing.journal import Filer
from sortroom.hashing import holds
from sortroom.index import Document, Index, sender_names
from sortroom.names import safe_name
from sortroom.senders import Directory, Tree, editing
from sortroom.words import name_key
from sortroom.work.pool import Pool


class Mailroom:
    """The index, the filer, the senders and the workers of one workspace. Any thread may use it."""

    def __init__(self, config: Config | str | Path = "config.yaml", workers: Pool | None = None) -> None:
        self.config = config if isinstance(config, Config) else configfile.load(config)
        self.index = Index(self.config)
        self.filer = Filer(self.index)
        self.workers = workers or Pool(self.config)
        self.sharing = threading.Lock()
        """Held by the one scan that all workers are reading."""
        self._senders = Tree(self.config.logos)
        self._followed = ""

    @property
    def directory(self) -> Directory:
        return self._senders.current()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Hold the one lock under which anything changes, with whatever was interrupted settled."""
        with self.filer.turn():
            if self.directory.fingerprint != self._followed:
                self.follow_senders()
            yield

    def is_settled(self) -> bool:
        """Whether a turn would have nothing to do first."""
        return self.directory.fingerprint == self._followed and not self.filer.has_unfinished()

    def follow_senders(self) -> Directory:
        """During a turn, read the senders' folders afresh, and give the index their names."""
        editing.tidy(self._senders.current(fresh=True))
        directory = self._senders.current(fresh=True)
        with self.index.database.read() as connection:
            agreed = sender_names.agree(connection, directory)
        if not agreed:
            with self.index.database.write() as connection:
                sender_names.follow(connection, directory)
        self._followed = directory.fingerprint
        return directory

    def _department_names(self) -> Iterator[str]:
        yield from sorted(folder.name for folder in self.config.departments.glob("[!.@]*/"))
        yield from (name for sender in self.directory.senders for name in sender.departments)
        yield from (rule.department for rule in self.config.rules if rule.department)

    def departments(self) -> list[str]:
        """Every department that a folder, a sender or a rule names, once."""
        spellings = {name_key(name): safe_name(name) for name in reversed([*self._department_names()])}
        return [spellings[key] for key in sorted(spellings)]

    def department(self, name: str) -> str | None:
        """The known department that this name means, as it is spelled there."""
        key = name_key(name)
        return next((safe_name(known) for known in self._department_names() if name_key(known) == key), None)

    def has_file(self, document: Document) -> bool:
        """Whether the recorded bytes lie at the recorded path. Raises Unavailable while its share is away."""
        self.filer.mounts.require(document.path.parent)
        return holds(document.path, document.sha256)

    def file_of(self, document: Document) -> Path:
        if not self.has_file(document):
            raise NotFound(
                f"The file of document {document.id} has been taken out or altered."
                " `sortroom verify --relink` finds moved files."
            )
        return document.path

    def each[Item, Result](self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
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
