import hashlib
import os
import re
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import httpx
import psycopg
import pytest
from hypothesis import settings

from sortroom.findings import Finding
from sortroom.jobs import Analysis
from sortroom.mailroom import Mailroom, intake
from sortroom.routing.evidence import Origin
from tests import servers
from tests.office import Office, eventually

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")
Office.may_fork = True


@pytest.fixture
def office(tmp_path):
    return Office(tmp_path / "office")


@pytest.fixture(scope="session")
def postgresql_server():
    with servers.postgresql() as url:
        yield url


@pytest.fixture
def postgresql(postgresql_server):
    """The URL of an empty database."""
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(f"{postgresql_server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{postgresql_server}/{name}"


@pytest.fixture(params=["sqlite", "postgresql"])
def room(request, office):
    """An open workspace on each kind of database."""
    if request.param == "postgresql":
        office.configure(database=request.getfixturevalue("postgresql"))
    with Mailroom(office.config) as opened:
        yield opened


@pytest.fixture
def receive(room, office):
    """Files a scan for real, with findings that the test states."""

    def take(name="scan.pdf", text="", sender=None, department="finance", date=None, content=None, **values):
        content = content or uuid.uuid4().bytes
        found = [
            Finding(key, value)
            for key, value in {"text": text, "document_date": date, **values}.items()
            if value
        ]
        found += [Finding("sender", sender, details={"department": department})] if sender else []
        found = tuple(Finding(**{**vars(finding), "analyzer": "test"}) for finding in found)
        analysis = Analysis(hashlib.sha256(content).hexdigest(), 1, found, {"test": "1"})
        origin = Origin(name, "inbox", "", "2025-01-31")
        return intake.take(room, intake.Examined(office.drop(name, content), origin, analysis))

    return take


@pytest.fixture
def other_device(tmp_path):
    if not os.access("/dev/shm", os.W_OK) or os.stat("/dev/shm").st_dev == tmp_path.stat().st_dev:
        servers.lacking("there is no second device to write to")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder)


@pytest.fixture
def mount():
    """Mounts a small disk of the test's own on a folder, or changes how it is mounted."""
    folders = set()

    def do(folder, options="size=1m"):
        folder.mkdir(parents=True, exist_ok=True)
        if subprocess.run(
            ["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder], capture_output=True
        ).returncode:
            servers.lacking("this user may not mount")
        folders.add(folder)

    yield do
    for folder in folders:
        subprocess.run(["umount", "-l", folder], capture_output=True)


@pytest.fixture
def unprivileged(office):
    """Makes the office's commands obey file permissions even when the tests run as root."""
    if os.geteuid() == 0:
        office.prefix = [servers.program("setpriv"), "--bounding-set=-all", "--inh-caps=-all"]


@pytest.fixture(scope="session")
def serve():
    @contextmanager
    def running(office):
        """The real daemon. Yields its sign-in link and a client that sends the secret."""
        with office.daemon():
            link = eventually(lambda: re.search(r"(http://\S+)/\?token=(\S+)\n", office.log))
            with httpx.Client(
                base_url=link[1], headers={"Authorization": f"Bearer {link[2]}"}, timeout=60, trust_env=False
            ) as client:
                yield link[0].strip(), client

    return running
