"""Analysis on other machines, through Celery. The daemon still decides and files."""

import hashlib
import itertools
import json
import os
import socket
import ssl
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from dataclasses import asdict
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlencode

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
    import redis
    from celery import Celery, exceptions
except ImportError:
    raise ConfigError("config.yaml: cluster: this needs the extra `cluster`. Install it.") from None

TASK = "sortroom.examine"
BEAT_SECONDS = 1.0  # a busy worker reports this often
SILENT_SECONDS = 6.0  # after which it is taken for dead; analysis is pure, so a mistake only wastes work
QUEUED_SECONDS = 20  # after which a job that nobody took expires, and is sent again
VERIFIED = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}  # Celery itself would verify nothing
SHARED_KEYS = {"date_order", "limits", "path", "rules", "settings"}


def _verified(broker: str) -> str:
    """In the address, since Celery drops its other TLS settings once the address has one."""
    if not broker.startswith("rediss://"):
        return broker
    address, _, query = broker.partition("?")
    return f"{address}?{urlencode(VERIFIED | dict(parse_qsl(query)))}"


def _distrust(error: BaseException | None) -> str | None:
    """What to tell the user, if the error comes from the broker's certificate."""
    if error is None:
        return None
    if not isinstance(error, ssl.SSLCertVerificationError):
        return _distrust(error.__cause__ or error.__context__)
    return (
        f"the broker's certificate was refused ({error.verify_message}). Check the host name in "
        "cluster.broker, or end it with ?ssl_ca_certs=FILE to trust your own authority"
    )


def _offer(task_id: str) -> str:
    """The key that stands while a job may be taken. It expires by the broker's clock alone."""
    return f"sortroom-offer-{task_id}"


def _app(config: Config) -> Any:
    if not config.cluster:
        raise ConfigError("config.yaml: cluster.broker is not set. Give it the address of a Redis server.")
    broker = _verified(config.cluster.broker)
    app = Celery("sortroom", broker=broker, backend=broker, set_as_current=False)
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


class _Fingerprint:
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
        return {**self._fixed, "logos": self._tree.current().fingerprint}


class ClusterPool(Pool):
    """Sends analysis to the cluster. Other tasks stay on this machine."""

    def __init__(self, config: Config, *, background: bool = False) -> None:
        super().__init__(config, background=background)
        assert config.cluster
        self.size = config.cluster.scans_at_once
        self._app, self._setup = _app(config), _Fingerprint(config, self)
        self._one_at_a_time = threading.Lock()

    def examine(self, job: Job) -> Analysis:
        with self._one_at_a_time:
            setup = self._setup.current()
        try:
            self._app.backend.client.set(_offer(task_id := uuid.uuid4().hex), "", ex=QUEUED_SECONDS)
            result = self._app.send_task(TASK, (to_json(job), setup), task_id=task_id, retry=False)
            try:
                answer = self._await(result)
            finally:
                with suppress(Exception):
                    result.forget()
        except SortroomError:
            raise
        except Exception as error:  # Celery passes on kombu's, redis's and the socket's own
            reason = _distrust(error) or f"the broker cannot be reached ({type(error).__name__})"
            raise Unavailable(reason) from error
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


def _check_broker(app: Any) -> None:
    """Raise for what waiting would not mend. A worker waits for a broker that is only away."""
    try:
        app.backend.client.ping()
    except (redis.AuthenticationError, redis.ResponseError, ValueError, TypeError) as error:
        raise ConfigError(f"config.yaml: cluster.broker cannot be used: {error}") from None
    except redis.RedisError as error:
        if reason := _distrust(error):
            raise ConfigError(f"config.yaml: {reason}") from None


def work(config: Config) -> None:
    """Be a worker until stopped. Each scan is analysed in a guarded process, as it is on one machine."""
    app, pool = _app(config), Pool(config)
    _check_broker(app)
    setup = _Fingerprint(config, pool)
    setup.current()
    name = f"the worker on {socket.gethostname()}"

    @app.task(name=TASK, bind=True)  # type: ignore[untyped-decorator]
    def examine(task: Any, message: str, theirs: dict[str, str]) -> dict[str, str]:
        if not app.backend.client.delete(_offer(task.request.id)):
            raise exceptions.Ignore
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
        alone = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
        worker = app.Worker(
            hostname=f"{os.getpid()}@{socket.gethostname()}",
            pool_cls="threads",
            concurrency=pool.size,
            loglevel="WARNING",
            **alone,
        )
        worker.start()
    if worker.exitcode:
        raise SortroomError(f"{name} has failed. Mend the cause that is logged above, and start it again.")
