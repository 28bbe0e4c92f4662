"""Every call that needs a POSIX system, or Linux."""

import ctypes
import errno
import fcntl
import grp
import math
import os
import pwd
import shutil
import signal
import socket
import stat
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

RELOAD = signal.SIGHUP
AT_FDCWD, RENAME_NOREPLACE = -100, 1  # from Linux's headers
NETWORK_FILESYSTEMS = ("nfs", "nfs4", "cifs", "smb3")


@contextmanager
def locked(path: Path, *, seconds: float | None = None, shared: bool = False) -> Iterator[None]:
    """Hold a lock against other threads and processes; it ends with its holder. Raises TimeoutError."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)  # NFS locks only what is open for writing
    except OSError:  # another user's file, or a folder, both of which a local disk locks all the same
        if not path.exists():
            raise
        descriptor = os.open(path, os.O_RDONLY)
    try:
        deadline, kind = time.monotonic() + (seconds or 0), fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        while True:
            with suppress(BlockingIOError):
                fcntl.flock(descriptor, kind | (0 if seconds is None else fcntl.LOCK_NB))
                break
            if time.monotonic() >= deadline:
                raise TimeoutError(path)
            time.sleep(0.02)
        yield
    finally:
        os.close(descriptor)


def rename_without_replacing(source: Path, target: Path) -> bool:
    """In one step. False where the system or the share cannot. Raises FileExistsError."""
    rename = getattr(_libc(), "renameat2", None)
    if rename and rename(AT_FDCWD, bytes(source), AT_FDCWD, bytes(target), RENAME_NOREPLACE) == 0:
        return True
    if rename and (number := ctypes.get_errno()) not in (errno.EINVAL, errno.ENOSYS, errno.EPERM):
        raise OSError(number, os.strerror(number), str(target))
    return False


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def sync(path: Path) -> None:
    """Force a file or a folder's entries to disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # some shares cannot sync a folder
            raise
    finally:
        os.close(descriptor)


def owns(status: os.stat_result) -> bool:
    return os.geteuid() in (0, status.st_uid)


def login_name() -> str:
    try:
        return pwd.getpwuid(os.geteuid()).pw_name
    except KeyError:  # as in many containers
        return f"user {os.geteuid()}"


def group_id(group: str) -> int:
    """Raises KeyError for an unknown group."""
    return int(group) if group.isdigit() else grp.getgrnam(group).gr_gid


def grant(path: Path, mode: int | None, group: str | None) -> None:
    """Give a file or folder the rights that are configured, and leave the others as they are."""
    if mode is None and not group:
        return
    status = path.stat()
    if group and group_id(group) != status.st_gid:
        os.chown(path, -1, group_id(group))
    if mode is not None and stat.S_ISDIR(status.st_mode):  # whoever may read may enter; setgid is passed on
        mode |= 0o700 | (mode & 0o044) >> 2 | status.st_mode & stat.S_ISGID
    if mode not in (None, stat.S_IMODE(status.st_mode)):
        os.chmod(path, mode or 0)


def _acl_names(path: Path) -> list[str]:
    try:
        return [name for name in os.listxattr(path) if "acl" in name.lower()]
    except OSError, AttributeError:  # a file system, or a system, without them
        return []


def has_acl(path: Path) -> bool:
    return bool(_acl_names(path))


class Rights(NamedTuple):
    """Who besides its owner may use a file or folder."""

    mode: int
    group: int
    acls: dict[str, bytes]

    @classmethod
    def of(cls, path: Path) -> Rights:
        status, acls = path.stat(), {name: os.getxattr(path, name) for name in _acl_names(path)}
        return cls(stat.S_IMODE(status.st_mode), status.st_gid, acls)

    def give(self, path: Path) -> None:
        """The owner keeps full use of it, and is left as the only one if the rights cannot all be given."""
        own, now = stat.S_IRWXU if path.is_dir() else stat.S_IRUSR, Rights.of(path)
        if now == self._replace(mode=self.mode | own):
            return
        os.chmod(path, own)
        with suppress(OSError):  # not a member of the group, or no ACLs there
            if now.group != self.group:
                os.chown(path, -1, self.group)
            for name in now.acls.keys() - self.acls.keys():
                os.removexattr(path, name)
            for name, acl in self.acls.items():
                os.setxattr(path, name, acl)
            os.chmod(path, self.mode | own)


def is_journal(descriptor: int) -> bool:
    """Whether systemd writes what goes there into its journal."""
    status = os.fstat(descriptor)
    return os.environ.get("JOURNAL_STREAM") == f"{status.st_dev}:{status.st_ino}"


@cache
def on_network(device: int) -> bool:
    number = f"{os.major(device)}:{os.minor(device)}"
    mounts = (line.split() for line in Path("/proc/self/mountinfo").read_text(errors="replace").splitlines())
    return any(m[2] == number and m[m.index("-") + 1] in NETWORK_FILESYSTEMS for m in mounts)


def has_writer(path: Path) -> bool | None:
    """Whether a local process has the file open for writing; None where the kernel will not tell."""
    if sys.platform != "linux":
        return None
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            if on_network(os.fstat(file.fileno()).st_dev):  # there, a refused lease means nothing
                return None
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # the default, SIGIO, would end this process
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        return True if error.errno == errno.EAGAIN else None
    return False


class Tethered:
    """A process that dies with this one, however this one ends, and takes its own children along."""

    def __init__(self, command: list[str], environment: dict[str, str], channel: int) -> None:
        self._scratch = tempfile.mkdtemp(prefix="sortroom-")  # private, for pages written out for OCR
        # The guard leads a process group and kills it once its input, which only we hold, closes.
        guard = ["/bin/sh", "-c", 'read _; rm -rf "$0"; kill -9 0', self._scratch]
        self._guard = subprocess.Popen(guard, stdin=subprocess.PIPE, process_group=0)
        self._process = subprocess.Popen(
            command,
            env={**environment, "TMPDIR": self._scratch},
            stdin=subprocess.DEVNULL,
            stdout=2,  # a plugin's print() must not spoil --json
            pass_fds=[channel],
            process_group=self._guard.pid,
        )

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> str:
        """End the process, and say how it ended."""
        if self._guard.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self._guard.pid, signal.SIGKILL)
        self._process.kill()
        if self._guard.stdin:
            self._guard.stdin.close()
        self._guard.wait()
        code = self._process.wait()
        shutil.rmtree(self._scratch, ignore_errors=True)
        return (signal.strsignal(-code) or "a signal") if code < 0 else f"exit status {code}"


def lower_priority() -> None:
    os.nice(10)


def release_memory() -> None:
    """Give the system back what glibc keeps for reuse, which does not serve one huge block."""
    with suppress(AttributeError):  # another C library
        _libc().malloc_trim(0)


def usable_cores(cgroups: Path = Path("/sys/fs/cgroup")) -> int:
    """The cores that this process may run on, cut to the CPU quota of its container or service."""
    if sys.platform != "linux":
        return os.cpu_count() or 1
    cores = [len(os.sched_getaffinity(0))]
    own = Path(Path("/proc/self/cgroup").read_text().rpartition("0::/")[2].partition("\n")[0])
    version_2 = [[folder / "cpu.max"] for folder in (own, *own.parents)]
    for files in (*version_2, [Path("cpu/cpu.cfs_quota_us"), Path("cpu/cpu.cfs_period_us")]):
        with suppress(OSError, ValueError):  # no such file, or "max"
            quota, period = (int(word) for file in files for word in (cgroups / file).read_text().split())
            cores += [math.ceil(quota / period)] if quota > 0 else []
    return min(cores)


def seconds_queued(process: int) -> float:
    """For how long it has been ready to run but without a core. 0 where the kernel does not say."""
    with suppress(OSError):
        return int(Path(f"/proc/{process}/schedstat").read_text().split()[1]) / 1e9
    return 0


def notify_systemd(state: str) -> None:
    """Tell the service manager, if there is one (sd_notify)."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel, suppress(OSError):
            channel.sendto(
                state.encode(), socket.MSG_DONTWAIT, "\0" + address[1:] if address[0] == "@" else address
            )
