"""Starting, reloading and stopping the daemon."""

import logging
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass

from sortroom import posix
from sortroom.config import OUTPUTS, Config
from sortroom.errors import ConfigError, SortroomError
from sortroom.filing.mounts import Mounts
from sortroom.index import Document
from sortroom.jobs import PluginReport
from sortroom.work import tasks
from sortroom.work.pool import Pool
from sortroom_daemon.pulse import Pulse, daemon_lock

log = logging.getLogger("sortroom")


@dataclass(frozen=True)
class _Setup:
    """A configuration that the plugins have accepted."""

    config: Config
    pools: tuple[Pool, Pool]
    plugins: list[PluginReport]


def make_folders(config: Config) -> None:
    """A folder that cannot be made now pauses the scans that need it, and says why then."""
    wanted = [
        getattr(config, key) for key in (*OUTPUTS, "logos", "plugins") if key not in ("originals", "trash")
    ]
    config.private.mkdir(exist_ok=True)
    for folder in (*wanted, *(inbox.path for inbox in config.inbox)):
        try:
            Mounts(config).require(folder)
            folder.mkdir(parents=True, exist_ok=True)
        except (OSError, SortroomError) as error:
            log.warning("%s cannot be made: %s", folder, error)


def _prepare(config: Config, *, once: bool) -> _Setup:
    if config.file_group:
        try:
            posix.group_id(config.file_group)
        except KeyError:
            raise ConfigError(f"config.yaml: file_group: there is no group {config.file_group!r}.") from None
    make_folders(config)
    kind: type[Pool] = Pool
    if config.cluster:
        from sortroom_daemon.cluster import ClusterPool as kind
    workers = kind(config)
    # In a single run no scan comes later, so chores need no low-priority workers of their own.
    pools = workers, workers if once else kind(config, background=True)
    try:
        with ThreadPoolExecutor() as threads:  # the first two workers start side by side
            reports = [threads.submit(pools[0].call, tasks.report) for _ in range(min(pools[0].size, 2))]
        plugins = reports[0].result()
    except BaseException:
        pools[0].close()
        raise
    for plugin in plugins:
        if plugin.problem:
            log.warning("the plugin %s did not load: %s", plugin.name, plugin.problem)
    return _Setup(config, pools, plugins)


class Daemon:
    def __init__(self, load: Callable[[], Config], on_placed: Callable[[Document, Pulse], None]) -> None:
        self._load, self._on_placed = load, on_placed
        self._stopping = self._reloading = False
        self._wake: Callable[[], None] = lambda: None

    def _on_signal(self, number: int, _: object) -> None:
        self._reloading |= number == posix.RELOAD
        self._stopping |= number != posix.RELOAD
        self._wake()

    def run(self, *, once: bool) -> None:
        for number in (signal.SIGTERM, signal.SIGINT, posix.RELOAD):
            signal.signal(number, self._on_signal)
        config = self._load()
        with ExitStack() as exits:
            try:
                exits.enter_context(daemon_lock(config, seconds=1))
            except TimeoutError:
                raise SortroomError(
                    f"Sortroom is already running in {config.root}. Stop that one first."
                ) from None
            setup: _Setup | None = _prepare(config, once=once)
            while setup:
                setup = self._serve(setup, once=once)
        posix.notify_systemd("STOPPING=1")

    def _serve(self, setup: _Setup, *, once: bool) -> _Setup | None:
        """Run until it is time to stop, or to go on with the returned setup."""
        from sortroom_daemon.service.loop import Loop

        def placed(document: Document) -> None:
            self._on_placed(document, loop.pulse)

        with ExitStack() as exits:
            loop = exits.enter_context(
                closing(Loop(setup.config, setup.pools, setup.plugins, placed, once=once))
            )
            self._wake = loop.wake
            if not once:
                log.info("watching %s", ", ".join(str(inbox.path) for inbox in setup.config.inbox))
                if setup.config.desk.enabled:
                    from sortroom_daemon.desk import serving

                    exits.enter_context(serving(loop.room, loop.pulse))
            posix.notify_systemd("READY=1")
            while True:
                loop.run(lambda: self._stopping or self._reloading)
                if self._stopping or not self._reloading:
                    return None
                self._reloading = False
                if following := self._reload(once=once):
                    return following

    def _reload(self, *, once: bool) -> _Setup | None:
        from sortroom.index.database import Database

        try:
            config = self._load()
            Database(config).close()
            setup = _prepare(config, once=once)
        except (SortroomError, OSError) as error:
            log.error("the configuration stays as it was: %s", error)
            return None
        log.info("the configuration has been reloaded")
        return setup
