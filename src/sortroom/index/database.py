"""Connections and transactions, on SQLite or PostgreSQL."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, inspect, make_url

from sortroom import posix
from sortroom.config import Config
from sortroom.errors import ConfigError, SortroomError, Unavailable
from sortroom.index.schema import REVISION, metadata

BUSY_SECONDS = 2  # to wait for another program's write before pausing


def _url(config: Config, text: str) -> URL:
    hint = "Write sqlite:///FILE or postgresql://USER@HOST/NAME."
    try:
        url = make_url(text)
    except exc.ArgumentError, ValueError:
        raise ConfigError(f"config.yaml: database: not a database URL. {hint}") from None
    if url.get_backend_name() == "postgresql":
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise ConfigError(f"config.yaml: database: this kind is not supported. {hint}")
    return url.set(database=str(config.root / Path(str(url.database)).expanduser()))


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # transactions are begun by hand
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA journal_size_limit = 67108864")


def _engine(url: URL) -> Engine:
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, connect_args={"timeout": BUSY_SECONDS}, max_overflow=-1)
        event.listen(engine, "connect", _prepare_sqlite)
        return engine
    options = {"connect_timeout": 5, "options": f"-c lock_timeout={BUSY_SECONDS}s"}
    try:
        return create_engine(url, pool_pre_ping=True, connect_args=options, max_overflow=40)
    except ImportError:
        raise ConfigError(
            "config.yaml: database: PostgreSQL needs the extra `cluster`. Install it."
        ) from None


def _create(path: Path) -> int:
    """Make the file, private from its first byte, unless it exists. Returns its inode."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):  # closing a file that SQLite has open would drop its locks
            path.touch(0o600, exist_ok=False)
    if not os.access(path, os.R_OK):
        raise Unavailable(f"the index {path} is private. Its owner can open it to you with database_group")
    return path.stat().st_ino


class Database:
    """Opening it creates the tables, or migrates those of an older release."""

    def __init__(self, config: Config, url: str | None = None) -> None:
        self._lock = config.private / "index.lock"
        self._engine = _engine(_url(config, url or config.database))
        self.is_sqlite = self._engine.dialect.name == "sqlite"
        self.name = str(self._engine.url.database if self.is_sqlite else self._engine.url)
        self._rights, self._inode = config.database_rights, 0
        if self.is_sqlite:
            self._inode = _create(Path(self.name))
        revision = self._revision()
        self._protect()
        if revision != REVISION:
            self._migrate()
            self._revision()  # opens the log, whose group does not follow the database's
            self._protect()

    def _protect(self) -> None:
        for path in (Path(self.name + ending) for ending in ("", "-wal", "-shm") if self.is_sqlite):
            try:
                if posix.owns(path.stat()):
                    posix.grant(path, *self._rights)
            except FileNotFoundError:
                continue
            except KeyError, PermissionError:
                if group := self._rights[1]:
                    hint = "Create the group, and add the user that runs Sortroom to it."
                    raise ConfigError(
                        f"config.yaml: database_group: {path} cannot be given to {group}. {hint}"
                    ) from None
            except OSError as error:
                if error.errno != errno.EROFS:
                    raise

    def _require_file(self) -> None:
        """SQLite would go on writing to a file that has been deleted, where nobody will ever read it."""
        with suppress(FileNotFoundError):
            if not self.is_sqlite or os.stat(self.name).st_ino == self._inode:
                return
        raise Unavailable(
            f"the index {self.name} has been deleted or replaced. Stop Sortroom, and start it again"
        )

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        self._require_file()
        try:
            with self._engine.connect() as connection:
                yield connection
        except exc.DBAPIError as error:
            if not (isinstance(error, exc.OperationalError) or type(error.orig) is sqlite3.DatabaseError):
                raise
            raise Unavailable(
                f"the index {self.name} cannot be used: {error.orig}".splitlines()[0]
            ) from error

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view, which neither waits for a writer nor holds one up."""
        with self._connect() as connection:
            sql = "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            connection.exec_driver_sql(sql)
            yield connection

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Connection]:
        """One transaction. Unless `durable`, a power cut may undo it, so it must be safe to do again."""
        # Our own writers take turns outside SQLite, which before 3.51.3 can corrupt a log that two reset.
        with posix.locked(self._lock) if self.is_sqlite else nullcontext(), self._connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def snapshot(self, target: Path) -> None:
        """Write a consistent copy of an SQLite index."""
        _create(target)
        with self._connect() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(target),))
        with closing(sqlite3.connect(target)) as copy:
            copy.execute("PRAGMA journal_mode = WAL")

    def scrub(self) -> bool:
        """Rewrite the files without what deleted rows left in them. False if a reader has prevented it."""
        if not self.is_sqlite:
            with self._connect() as connection:
                connection.execution_options(isolation_level="AUTOCOMMIT")
                connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) search, {', '.join(metadata.tables)}")
            return True
        with posix.locked(self._lock), self._connect() as connection:
            connection.exec_driver_sql(
                "INSERT INTO search(search) VALUES ('optimize')"
            )  # drops deleted words
            connection.exec_driver_sql("VACUUM")
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]

    def _revision(self) -> str | None:
        with self.read() as connection:
            if not inspect(connection).has_table("alembic_version"):
                return None
            return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()

    def _migrate(self) -> None:
        from alembic import command, config, util

        from sortroom.index.fulltext import indexing

        with posix.locked(self._lock), self._connect() as connection:
            if self.is_sqlite:
                # A batch alter drops the old table, which with foreign keys on would empty its children.
                for sql in ("PRAGMA journal_mode = WAL", "PRAGMA foreign_keys = OFF", "BEGIN IMMEDIATE"):
                    connection.exec_driver_sql(sql)
            alembic = config.Config(attributes={"connection": connection})
            alembic.set_main_option("script_location", "sortroom.index:migrations")
            try:
                command.upgrade(alembic, "head")
            except util.CommandError as error:
                raise SortroomError(
                    f"{self.name} is from a newer Sortroom ({error}). Upgrade this one."
                ) from None
            indexing.rebuild(connection)
            connection.commit()
        self._engine.dispose()

    def close(self) -> None:
        self._engine.dispose()
