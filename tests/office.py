"""A scratch workspace that tests drive as a user would: with files and the real command."""

import io
import json
import os
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import yaml
from PIL import Image

from sortroom import User, configfile, specimens
from tests import forking

REPOSITORY = Path(__file__).parent.parent
SORTROOM = str(Path(sys.executable).with_name("sortroom"))
BUILT_INS = (
    "logo",
    "letterhead",
    "imprint",
    "mixed",
    "timestamp",
    "paper_stamps",
    "file_dates",
    "text",
    "barcode",
    "fields",
)
SECONDS = 180  # for one command
ADA = User("ada")
FILE_ALL = [{"when": {"name": {}}, "department": "post"}]


def only(*analyzers):
    """Settings that switch the other built-in analyzers off, for tests that are not about them."""
    return {name: {"enabled": False} for name in BUILT_INS if name not in analyzers}


def encoded(image, kind="PNG", **options):
    options = {"dpi": image.info["dpi"], **options} if "dpi" in image.info else options
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def scan(seed=0, kind="PNG", pages=1, **options):
    """A small file that differs for each seed."""
    chance = random.Random(seed)
    first, *rest = (Image.frombytes("L", (120, 160), chance.randbytes(120 * 160)) for _ in range(pages))
    return encoded(first, kind, **options, **({"save_all": True, "append_images": rest} if rest else {}))


def letter(company, *arguments, kind="PNG", **options):
    return encoded(specimens.letter(company, *arguments, **options), kind)


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.03)
    return result


class Office:
    may_fork = False
    """The tests set it. Benchmarks time a command's start too."""

    def __init__(self, root):
        self.root, self.inbox = root, root / "inbox"
        self.inbox.mkdir(parents=True)
        self.prefix = []
        self.environment, self._usual_environment = dict(os.environ), dict(os.environ)
        self.configure()

    def configure(self, **keys):
        defaults = {"settle_seconds": 0, "incomplete_seconds": 0, "date_order": "DMY", "workers": 1}
        self.keys = {**defaults, "desk": {"enabled": False}, **keys}
        (self.root / "config.yaml").write_text(yaml.safe_dump(self.keys, sort_keys=False))

    def plain(self, **keys):
        """File everything in `post` under its own name, with no analysis."""
        self.configure(**{"settings": only(), "rules": FILE_ALL, "path": "{{ name }}", **keys})

    @property
    def config(self):
        return configfile.load(self.root)

    def drop(self, name, content, inbox=None):
        path = (inbox or self.inbox) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        (self.root / "arriving").write_bytes(content)
        return (self.root / "arriving").rename(path)

    def teach(self, company, department):
        (folder := self.root / "logos" / department / company).mkdir(parents=True)
        specimens.logo(company).save(folder / "logo.png")

    def plugin(self, name, source):
        (self.root / "plugins").mkdir(exist_ok=True)
        (self.root / "plugins" / f"{name}.py").write_text(source)

    def run(self, *arguments, code=0):
        command = [*self.prefix, SORTROOM, *map(str, arguments)]
        if self.may_fork and not self.prefix and self.environment == self._usual_environment:
            done = forking.run(command, self.root, self.environment, SECONDS)
        else:
            options = {"cwd": self.root, "env": self.environment, "input": "", "timeout": SECONDS}
            done = subprocess.run(command, capture_output=True, text=True, **options)
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def json(self, *arguments, code=0):
        return json.loads(self.run(*arguments, "--json", code=code).stdout)

    def drain(self):
        self.run("run", "--once")
        return {row["original_name"]: row for row in self.rows()}

    @contextmanager
    def start(self, *arguments, log="log"):
        with (self.root / log).open("w") as file:
            command = [*self.prefix, SORTROOM, *arguments]
            process = subprocess.Popen(command, cwd=self.root, env=self.environment, stdout=file, stderr=file)
        try:
            yield process
        finally:
            process.kill()
            process.wait()

    @contextmanager
    def daemon(self):
        with self.start("run") as process:
            eventually(lambda: "watching" in self.log or process.poll() is not None)
            assert process.poll() is None, self.log
            yield process
            if process.poll() is None:
                process.terminate()
                assert process.wait(30) == 0, self.log
            assert "Traceback" not in self.log, self.log

    @property
    def log(self):
        return (self.root / "log").read_text()

    def rows(self, sql="SELECT * FROM documents WHERE status != 'filing' ORDER BY id", *values):
        with closing(sqlite3.connect(self.root / "sortroom.db")) as database:
            database.row_factory = sqlite3.Row
            return [dict(row) for row in database.execute(sql, values)]

    def wait_for(self, count):
        """The documents, once there are this many and no move is under way."""
        eventually(lambda: len(self.rows()) >= count and not self.rows("SELECT * FROM moves"))
        return self.rows()

    def files(self, folder):
        """Every file below a folder, hidden ones too, with its bytes."""
        top, found = self.root / folder, {}
        for path in filter(Path.is_file, top.rglob("*")):
            with suppress(FileNotFoundError):  # a running daemon has moved it, or its draft, since
                found[str(path.relative_to(top))] = path.read_bytes()
        return found
