"""Redis and PostgreSQL of the tests' own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.office import eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def lacking(what):
    """Skips the test, except in CI, which must run everything."""
    (pytest.fail if os.environ.get("SORTROOM_TEST_ALL") else pytest.skip)(what)


def program(name, *folders):
    found = shutil.which(name) or shutil.which(name, path=os.pathsep.join(map(str, folders)))
    if not found:
        lacking(f"{name} is not installed")
    return found


def certificate(path, host="IP:127.0.0.1"):
    """Makes one that is its own authority, with the key beside it."""
    command = [
        program("openssl"),
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        f"/CN={path.stem}",
    ]
    command += ["-addext", f"subjectAltName={host}", "-out", path, "-keyout", path.with_suffix(".key")]
    subprocess.run(command, check=True, capture_output=True)
    return path


@contextmanager
def redis(port, certificate=None):
    command = [program("redis-server"), "--bind", "127.0.0.1", "--save", ""]
    if certificate:
        command += ["--port", "0", "--tls-port", str(port), "--tls-auth-clients", "no"]
        command += ["--tls-cert-file", certificate, "--tls-key-file", certificate.with_suffix(".key")]
    else:
        command += ["--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            eventually(lambda: listens(port))
            yield f"{'rediss' if certificate else 'redis'}://127.0.0.1:{port}/0"
        finally:
            server.kill()


@contextmanager
def postgresql():
    """Yields a URL without a database name."""
    tools = Path(program("initdb", *Path("/usr/lib/postgresql").glob("*/bin"))).resolve().parent
    user, port = "nobody" if os.geteuid() == 0 else None, free_port()  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(tool, *arguments):
            command = [tools / tool, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "sortroom", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync")
        run("pg_ctl", "-w", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F", "start")
        try:
            yield f"postgresql://sortroom@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")
