"""Worker processes, with a deadline on every step and the blame for a crash put on the right plugin."""

import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from multiprocessing.connection import Pipe
from typing import TYPE_CHECKING, Any, Concatenate

from sortroom import memory, posix
from sortroom.config import Config
from sortroom.errors import ConfigError, SortroomError, Unavailable
from sortroom.hashing import sha256
from sortroom.jobs import READING, Analysis, Job
from sortroom.work import tasks

if TYPE_CHECKING:
    from sortroom.work.toolkit import Toolkit


ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)
ENVIRONMENT = {
    **ONE_THREAD,
    "ORT_DISABLE_TELEMETRY": "1",
    # Keep freed page buffers for the next page: glibc would unmap each one and fault it in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}
IDLE_SECONDS = 60.0  # after which a worker is released; starting another takes about a second
STARTING_SECONDS = 60.0  # for Python and the libraries, on a cold and busy machine
LOADING_SECONDS = 1800.0  # for thousands of new samples or marks at once
BACKGROUND_PATIENCE = 5  # times the deadline, since no scan waits for a background worker
LOADING_STEPS = ("starting", "plugin", "loading")
MOST_LOSSES = 5  # workers that one scan may cost before it is set aside


class WorkerLost(SortroomError):
    def __init__(self, step: str, how: str, hung: bool) -> None:
        super().__init__(f"A worker {how} ({step}).")
        self.kind, _, self.name = step.partition(" ")
        self.how, self.hung = how, hung


class _Worker:
    def __init__(self, config: Config, skip: dict[str, str], background: bool) -> None:
        self._seconds = config.limits.seconds * (BACKGROUND_PATIENCE if background else 1)
        self._channel, theirs = Pipe()
        with theirs:
            command = [sys.executable, "-P", "-m", "sortroom.work.worker", str(theirs.fileno())]
            self.process = posix.Tethered(command, {**os.environ, **ENVIRONMENT}, theirs.fileno())
        self._channel.send((config, skip, background))
        self._step = "starting"
        self._budget = memory.Budget(self.process.pid, config.limits)
        self._check_at = 0.0
        self.used_at = time.monotonic()
        self.is_new = True

    def call[**Arguments, Result](
        self, task: Callable[..., Any], arguments: tuple[Any, ...]
    ) -> tuple[str, Any]:
        self._budget.start_task()
        try:
            self._channel.send((task, arguments))
            while self._hears_within(seconds := self._deadline()):
                kind, content = self._channel.recv()
                if kind == "memory":
                    self._budget.expect(content)
                elif kind == "step":
                    self._enter(content)
                else:
                    self._enter(READING)
                    self.used_at, self.is_new = time.monotonic(), False
                    return kind, content
        except memory.OverMemory:
            self.stop()
            raise
        except EOFError, OSError:
            raise WorkerLost(self._step, f"crashed: {self.stop()}", hung=False) from None
        self.stop()
        raise WorkerLost(self._step, f"took more than {seconds:g} s", hung=True)

    def _enter(self, step: str) -> None:
        self._step = step
        self._budget.set_loading(step.partition(" ")[0] in LOADING_STEPS)

    def _hears_within(self, seconds: float) -> bool:
        """Wait for a message, and watch the worker's memory meanwhile."""
        deadline = self._own_time() + seconds
        while not self._channel.poll(max(self._check_at - time.monotonic(), 0)):
            self._budget.check()
            self._check_at = time.monotonic() + memory.CHECK_SECONDS
            if self._own_time() > deadline:
                return False
        return True

    def _own_time(self) -> float:
        """A clock that stands still while the worker waits for a core: a busy machine is no scan's fault."""
        return time.monotonic() - posix.seconds_queued(self.process.pid)

    def _deadline(self) -> float:
        floors = {"starting": STARTING_SECONDS, "loading": LOADING_SECONDS}
        return max(self._seconds, floors.get(self._step.partition(" ")[0], 0))

    def stop(self) -> str:
        self._channel.close()
        return self.process.kill()


class Pool:
    """Lends a worker to each calling thread, starting one when none is free."""

    def __init__(self, config: Config, *, background: bool = False) -> None:
        self.size = config.workers or posix.usable_cores()
        """How many calls at once keep the machine busy."""
        self._config, self._background = config, background
        self._broken: dict[str, str] = {}
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self.closed = False
        self._lock = threading.Lock()

    def call[**Arguments, Result](
        self,
        task: Callable[Concatenate[Toolkit, Arguments], Result],
        *arguments: Arguments.args,
        **_: Arguments.kwargs,
    ) -> Result:
        """Do a task from `sortroom.work.tasks` in a worker. Raises its errors, WorkerLost or OverMemory."""
        suspects: set[str] = set()
        while True:
            try:
                return self._call_once(task, arguments)  # type: ignore[no-any-return]
            except WorkerLost as lost:
                if self.closed or lost.kind == "starting":
                    raise Unavailable(f"no worker could be started: it {lost.how}") from None
                if lost.kind != "plugin":
                    raise
                if lost.hung or lost.name in suspects:
                    self._broken[lost.name] = f"importing it {lost.how}"
                suspects.add(lost.name)

    def examine(self, job: Job) -> Analysis:
        """Analyse a file, leaving out whatever hangs on it, or crashes twice."""
        losses: Counter[str] = Counter()
        while True:
            try:
                return self.call(tasks.examine, job)
            except WorkerLost as lost:
                losses[lost.name] += 2 if lost.hung else 1
                reason = f"set aside, since reading it {lost.how}"
                if losses[lost.name] >= 2 and lost.name:
                    job = replace(job, skip={**job.skip, lost.name: f"it {lost.how}"})
                if losses[""] >= 2 or losses.total() > MOST_LOSSES:
                    break
            except Unavailable, ConfigError:
                raise
            except memory.OverMemory as error:
                reason = str(error)
                break
            except SortroomError as error:
                reason = f"set aside, since reading it failed: {error}"
                break
        return Analysis(sha256(self._config.root / job.path), unreadable=reason)

    def _call_once(self, task: Callable[..., Any], arguments: tuple[Any, ...], *, anew: bool = False) -> Any:
        with self._lock:
            if self.closed:
                raise Unavailable("the workers have been stopped")
            while self._idle and not self._idle[-1].process.alive:  # no fault of the next scan
                self._idle.pop().stop()
            reuse = self._idle and not anew
            worker = self._idle.pop() if reuse else _Worker(self._config, self._broken, self._background)
            self._busy.add(worker)
        try:
            kind, content = worker.call(task, arguments)
        except memory.OverMemory:
            if worker.is_new:
                raise
            return self._call_once(
                task, arguments, anew=True
            )  # earlier scans may have left the memory behind
        finally:
            with self._lock:
                self._busy.discard(worker)
        with self._lock:
            self._idle.append(worker)
        if kind == "error":
            raise content
        return content

    def release_idle(self, seconds: float = IDLE_SECONDS) -> None:
        with self._lock:
            while self._idle and time.monotonic() - self._idle[0].used_at >= seconds:
                self._idle.pop(0).stop()

    def close(self) -> None:
        with self._lock:
            self.closed = True
            for worker in self._busy:
                worker.process.kill()
        self.release_idle(0)
