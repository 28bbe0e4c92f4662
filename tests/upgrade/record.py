"""Writes `0001.tar.xz`: a workspace as the release stored it, and what the release said was in it.

Run it from a checkout of a9a2474, with that commit installed: `PYTHONPATH=. python record.py ARCHIVE`.
"""

import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from sortroom.work.jobs import Job

from sortroom import Index, specimens
from sortroom.filing.journal import Filer
from sortroom.mailroom import Mailroom, intake
from sortroom.routing.evidence import Origin
from tests import servers
from tests.office import Office, encoded, only

PLUGIN = """
import pathlib, re
from sortroom import Action, Analyzer, Finding, hookimpl

class Order(Analyzer):
    name, needs = "order", ("text",)
    def analyze(self, scan):
        for number in re.findall(r"Order (\\d+)", scan.text):
            yield Finding("order", number, details={"seen": True})

class Tell(Action):
    name = "tell"
    def act(self, document):
        with open(self.config.root / "told/ids", "a") as file:
            print(document["id"], file=file)

@hookimpl
def sortroom_analyzers():
    return [Order]

@hookimpl
def sortroom_actions():
    return [Tell]
"""


def page(company, *arguments, **options):
    drawn = specimens.letter(company, *arguments, **options)
    plain = drawn.convert("L").point(lambda grey: 255 * (grey > 170), "1")
    plain.info["dpi"] = drawn.info["dpi"]
    return plain


def tiff(first, *rest):
    return encoded(first, "TIFF", compression="group4", save_all=True, append_images=rest)


def place(room, office, name, content, inbox="inbox"):
    """As the daemon does, but with nothing after the move."""
    path, origin = office.drop(name, content, office.root / inbox), Origin(name, inbox, "", "2025-01-31")
    intake.take(room, path, origin, room.workers.examine(Job(str(path), origin, split=True)))


def fill(office):
    stacks = {"path": "stacks", "split": {"every": 1}}
    office.configure(inbox=["inbox", stacks], settings=only("logo", "timestamp", "text"))
    office.plugin("order", PLUGIN)
    specimens.logo("Northwind Bank").save(logo := office.root.parent / "logo.png")
    office.run("learn", logo, "--sender", "Northwind Bank", "--department", "finance")
    bank = tiff(page("Northwind Bank", "4 March 2024", "Order 4711 has been paid."))
    twice = page("Northwind Bank", "6 May 2024")
    for name, content in {
        "inbox/bank.tif": bank,
        "inbox/again.tif": bank,
        "inbox/stranger.tif": tiff(page("Halcyon Energy", "9 April 2024")),
        "inbox/notes.txt": b"These are notes, and no scan at all.",
        "inbox/corrected.tif": tiff(page("Northwind Bank", "11 March 2024")),
        "stacks/post.tif": tiff(twice, page("Kestrel Freight"), twice),
    }.items():
        office.drop(name, content, office.root)
        office.drain()
    office.run("date", 5, "2024-11-03")
    office.run("date", 5, "2024-12-24")
    office.run("move", 5, "legal", "--sender", "Alder Insurance")
    with Mailroom(office.config) as room:
        late = (page("Northwind Bank", f"{day} June 2024") for day in (17, 18))
        place(room, office, "late.tif", tiff(*late), "stacks")
    if not (child := os.fork()):  # killed between publishing a scan and recording that
        Filer._commit = lambda *_: os._exit(0)
        place(Mailroom(office.config), office, "cut.tif", tiff(page("Northwind Bank", "19 July 2024")))
    os.waitpid(child, 0)


def main(archive):
    with tempfile.TemporaryDirectory() as scratch, servers.postgresql() as server:
        fill(office := Office(Path(scratch, "office")))
        with Index(office.root) as index:
            records = [index.describe(id) for id in range(1, index.last_id() + 1)]
        Path(scratch, "records.json").write_text(json.dumps(records).replace(f"{office.root}/", ""))
        office.run("copy-index", f"{server}/postgres")
        dump = subprocess.check_output(
            ["pg_dump", "--inserts", "--no-owner", f"{server}/postgres"], text=True
        )
        Path(scratch, "postgresql.sql").write_text(re.sub(r"(?m)^\\(un)?restrict .*", "", dump))

        def wanted(member):
            return None if "__pycache__" in member.name else member

        with tarfile.open(archive, "w:xz") as packed:
            for name in ("office", "records.json", "postgresql.sql"):
                packed.add(Path(scratch, name), name, filter=wanted)


if __name__ == "__main__":
    main(sys.argv[1])
