"""Analysis on other machines, through Celery. The daemon still decides and files."""

import hashlib
import itertools
import json
import os
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from dataclasses import asdict
from functools import cached_property
from typing import Any

from sortroom import senders
from sortroom.config import Config
from sortroom.errors import ConfigError, SortroomError, Unavailable
from sortroom.hashing import sha256
from sortroom.jobs import Analysis, Job, from_json, to_json
from sortroom.words import storable
from sortroom.work import tasks
from sortroom.work.loading import drop_ins
from sortroom.work.pool import Pool

try:
    from celery import Celery, exceptions
except ImportError:
    raise ConfigError("config.yaml: cluster: this needs the extra `cluster`. Install it.") from None

TASK = "sortroom.examine"
BEAT_SECONDS = 1.0  # a busy worker reports this often
SILENT_SECONDS = 6.0  # after which it is taken for dead; analysis is pure, so a mistake only wastes work
QUEUED_SECONDS = 20.0  # after which a job that nobody took expires, and is sent again
SHARED_KEYS = {"date_order", "limits", "path", "rules", "settings"}


def _app(config: Config) -> Any:
    if not config.cluster:
        raise ConfigError("config.yaml: cluster.broker is not set. Give it the address of a Redis server.")
    app = Celery(
        "sortroom", broker=config.cluster.broker, backend=config.cluster.broker, set_as_current=False
    )
    sockets = {"socket_timeout": 5, "socket_connect_timeout": 5}
    app.conf.update(
        accept_content=["json"],
        task_serializer="json",
        result_serializer="json",
        task_default_queue="sortroom",
        task_acks_late=True,  # so that a worker reserves no more than it is working on
        worker_prefetch_multiplier=1,
        result_expires=600,
        broker_connection_max_retries=None,
        broker_transport_options={**sockets, "max_retries": 0},
        result_backend_transport_options={"retry_policy": {"max_retries": 0}},
        **{f"redis_{key}": value for key, value in sockets.items()},
    )
    return app


class _Setup:
    """What must be the same on every machine, as hashes by name."""

    def __init__(self, config: Config, pool: Pool) -> None:
        self._config, self._pool, self._tree = config, pool, senders.Tree(config.logos)

    @cached_property
    def _fixed(self) -> dict[str, str]:
        files = {str(path): sha256(path) for path in drop_ins(self._config.plugins)}
        plugins = [
            {**asdict(p), "source": files.get(p.source, p.source)} for p in self._pool.call(tasks.report)
        ]
        settings = self._config.model_dump_json(include=SHARED_KEYS)
        described = {"plugins": json.dumps(plugins), "settings": settings}
        return {name: hashlib.sha256(text.encode()).hexdigest() for name, text in described.items()}

    def current(self) -> dict[str, str]:
        return {**self._fixed, "logos": self._tree.current()[1]}


class ClusterPool(Pool):
    """Sends analysis to the cluster. Other tasks stay on this machine."""

    def __init__(self, config: Config, *, background: bool = False) -> None:
        super().__init__(config, background=background)
        assert config.cluster
        self.size = config.cluster.scans_at_once
        self._app, self._setup = _app(config), _Setup(config, self)
        self._one_at_a_time = threading.Lock()

    def examine(self, job: Job) -> Analysis:
        with self._one_at_a_time:
            setup = self._setup.current()
        try:
            result = self._app.send_task(TASK, (to_json(job), setup), expires=QUEUED_SECONDS, retry=False)
            try:
                answer = self._await(result)
            finally:
                with suppress(Exception):
                    result.forget()
        except SortroomError:
            raise
        except Exception as error:  # Celery passes on kombu's, redis's and the socket's own
            raise Unavailable(f"the broker cannot be reached ({type(error).__name__})") from error
        if "refusal" in answer:
            raise Unavailable(answer["refusal"])
        return from_json(Analysis, answer["analysis"])

    def _await(self, result: Any) -> dict[str, str]:
        beat, deadline = None, time.monotonic() + QUEUED_SECONDS
        while not self.closed and time.monotonic() < deadline:
            with suppress(exceptions.TimeoutError):
                answer = result.get(timeout=BEAT_SECONDS, propagate=False)
                return answer if isinstance(answer, dict) else {"refusal": f"a worker failed: {answer!r}"}
            if (latest := result.info) != beat:
                beat, deadline = latest, time.monotonic() + SILENT_SECONDS
        raise Unavailable("a worker stopped in the middle of a scan" if beat else "no worker is taking scans")


def work(config: Config) -> None:
    """Be a worker until stopped. Each scan is analysed in a guarded process, as it is on one machine."""
    app, pool = _app(config), Pool(config)
    setup = _Setup(config, pool)
    setup.current()
    name = f"the worker on {socket.gethostname()}"

    @app.task(name=TASK, bind=True)  # type: ignore[untyped-decorator]
    def examine(task: Any, message: str, theirs: dict[str, str]) -> dict[str, str]:
        if differing := [part for part, ours in setup.current().items() if theirs.get(part) != ours]:
            return {"refusal": f"{name} has other {' and '.join(differing)} than the daemon"}
        with ThreadPoolExecutor(1) as thread:
            analysis = thread.submit(pool.examine, from_json(Job, message))
            for beat in itertools.count(1):
                task.update_state(state="WORKING", meta={"beat": beat})
                if wait([analysis], BEAT_SECONDS).done:
                    break
        try:
            return {"analysis": to_json(analysis.result())}
        except SortroomError as error:
            return {"refusal": f"{name}: {storable(str(error))}"}

    with closing(pool):
        quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=WARNING"]
        app.worker_main(
            ["worker", "--pool=threads", f"--concurrency={pool.size}", f"--hostname={os.getpid()}@%h", *quiet]
        )
