"""Real mail through the daemon, beside OCRmyPDF, Tesseract and poppler."""

import random
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.logo.stationery import company
from benchmarks.sets import labels
from benchmarks.speed.timing import POPPLER, letters, peer, seconds, teach, until
from sortroom import Box, Line, specimens
from sortroom.senders import lessons
from sortroom_letterhead.blocks import rows_of
from sortroom_letterhead.cues import sightings
from sortroom_letterhead.letterhead import weighed
from sortroom_letterhead.model import shipped
from tests.office import Office, only

BACKLOG, SENDERS = 240, 5000
OTHERS, TAUGHT = 100, 10  # scans and senders of each other set
DATE_ORDERS = {"invoices": "MDY", "wallet": "DMY", "sroie": "DMY", "flatbed": "DMY"}
# What paperless-ngx 3.0 asks of it by default.
OCRMYPDF = (
    "ocrmypdf -q -l eng --output-type pdfa --clean --deskew"
    " --rotate-pages --rotate-pages-threshold 12 --jobs 1"
)


def _office(scratch, data, **keys):
    office, rows = Office(scratch), letters(data)
    office.configure(workers=None, date_order="MDY", **keys)
    teach(office, rows)
    return office, [row for row in rows if row["expect"] != "sample"]


def _drain(office, name, paths, peer_rate):
    for path in paths:
        office.drop(path.name, path.read_bytes())
    with office.start("run", "--once") as process:
        filed = until(lambda: not any(office.inbox.iterdir()), 0.05)
        done = filed + seconds(process.wait)
    rates = len(paths) / filed, len(paths) / done
    print(f"{name}: {rates[0]:.2f} filed a second; of the peer's {peer_rate:.2f},", end=" ")
    print(f"filed {rates[0] / peer_rate:.3f}, all done {rates[1] / peer_rate:.3f}", flush=True)


def backlog(scratch, data):
    """Letters, without and with searchable copies. OCRmyPDF takes every tenth."""
    rate = None
    for name, keys in (("letters", {}), ("letters with copies", {"searchable": "copies"})):
        office, rows = _office(scratch / name, data, **keys)
        paths = [row["path"] for row in sorted(rows, key=lambda row: row["expect"] != "file")[:BACKLOG]]
        commands = [[*OCRMYPDF.split(), path, scratch / f"{path.stem}.pdf"] for path in paths[::10]]
        rate = rate or len(commands) / peer(*commands)
        _drain(office, name, paths, rate)


def others(scratch, data):
    """The peer is poppler for a PDF, and else Tesseract. Senders are taught from scans that are left over."""
    for name, order in DATE_ORDERS.items():
        office, rows = Office(scratch / name), labels(data / name)
        office.configure(workers=None, date_order=order)
        random.Random(0).shuffle(rows)
        spare = {row["sender"]: data / name / row["file"] for row in rows[OTHERS:] if row.get("sender")}
        for sender, path in list(spare.items())[:TAUGHT]:
            with office.start("learn", path, "--sender", sender, "--department", sender) as process:
                process.wait()
        paths = [data / name / row["file"] for row in rows[:OTHERS]]
        commands = (["sh", "-c", POPPLER, p] if p.suffix == ".pdf" else ["tesseract", p, "-"] for p in paths)
        _drain(office, name, paths, len(paths) / peer(*commands))


def _distractor(department, number):
    name = f"{company(number)} {number}"
    (folder := department / name).mkdir(parents=True)
    specimens.logo(name, height=120).save(folder / "logo.png")
    head = (f"{name} Ltd", f"{number} Mill Road", f"Tel 01332 {840000 + number}", f"www.firm{number}.co.uk")
    lines = [Line(text, Box(0.1, 0.05 + row / 50, 0.3, 0.014)) for row, text in enumerate(head)]
    seen = weighed(sightings(rows_of(lines, (8.3, 11.7)), False), shipped().terms)[0]
    knowledge = seen.as_json() | {"accounts": [], "is_chosen": False, "bare": []}
    content = lessons.Content(knowledge={"letterhead": knowledge}, sample="logo.png")
    (folder / lessons.new_name(f"{number:016x}")).write_text(content.model_dump_json())


def senders(scratch, data):
    """The backlog by logo and letterhead alone, before and after 5,000 senders with both are added."""
    office, rows = _office(scratch, data, settings=only("logo", "letterhead"))

    def drain(number, count):
        for row in rows[:count]:
            office.drop(row["file"], row["path"].read_bytes() + b"%d" % number)
        with office.start("run", "--once") as process:  # the first, with new samples, takes minutes
            took = seconds(process.wait)
        for file in (office.root / "review").iterdir():  # or each would be looked at again
            file.unlink()
        return took

    few = drain(0, BACKLOG)
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(_distractor, office.root / "logos/distractors"), range(SENDERS), chunksize=50))
    first, many = drain(1, 2), drain(2, BACKLOG)
    print(f"{BACKLOG / few:.1f} pages/s with 11 samples; with {SENDERS} more, {many / few:.2f} x the time")
    print(
        f"Their features are computed once, in {first:.0f} s, the time of {first / few * BACKLOG:.0f} pages"
    )


def latency(scratch, data):
    office, rows = _office(scratch, data)
    rows, ours = [row for row in rows if row["expect"] == "file"][::10], []
    theirs = statistics.median(peer(["tesseract", row["path"], "-"]) for row in rows)
    with office.start("run"):
        for row in rows:
            office.drop(row["file"], row["path"].read_bytes())
            ours.append(until(lambda: not any(office.inbox.iterdir())))
            time.sleep(2)
    warm = statistics.median(ours[1:])
    print(f"with start-up {ours[0]:.2f} s; then {warm:.3f} s, {warm / theirs:.2f} x Tesseract's time")
