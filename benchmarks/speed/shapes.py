"""Scans of unusual size and kind: the time until each is filed, and the most memory that a worker takes."""

import re
import statistics
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.speed.timing import peer, until
from sortroom import specimens
from tests.office import Office, encoded
from tests.pages.files import text_pdf

COMPANY = "Northwind Bank"


def _scans(data):
    letter, fine = specimens.letter(COMPANY, dpi=300), specimens.letter(COMPANY, dpi=600)
    a3 = fine.resize((7016, 9921))
    yield "A4, 300 dpi colour JPEG", encoded(letter, "JPEG")
    yield "A4, 600 dpi colour PDF", encoded(fine, "PDF")
    yield "A3, 600 dpi colour PDF", encoded(a3, "PDF")
    yield "A3, 600 dpi colour TIFF", encoded(a3, "TIFF", compression="tiff_lzw")
    yield "A0 poster PDF, 200 dpi", encoded(a3, "PDF", dpi=(212, 212))
    yield "24-megapixel photo", encoded(specimens.photo().resize((5656, 4242)), "JPEG")
    yield "till receipt PDF", (data / "receipts/r121.pdf").read_bytes()
    yield "born-digital PDF", text_pdf(["14 March 2024", *specimens.SENTENCES])
    yield "500 born-digital pages", text_pdf(*[specimens.SENTENCES * 5] * 500)


def _peak_megabytes(daemon):
    """The highest that any worker has reached since the last call."""
    peaks = [0]
    for child in psutil.Process(daemon.pid).children():
        with suppress(OSError, TypeError):
            peaks.append(int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text())[1]))
            Path(f"/proc/{child.pid}/clear_refs").write_text("5")
    return max(peaks) / 1000


def _office(scratch):
    """With Tesseract's seconds on one page, and that page."""
    office = Office(scratch)
    office.configure(workers=None)
    office.teach(COMPANY, "finance")
    (scratch / "page.png").write_bytes(page := encoded(specimens.letter(COMPANY, seed=1, dpi=300)))
    unit = peer(["tesseract", scratch / "page.png", "-"])
    print(f"The unit is Tesseract's time on one A4 page at 300 dpi: {unit:.2f} s")
    return office, unit, page


def long(scratch, data):
    """500 scanned pages, and letters that arrive while they are read."""
    office, unit, page = _office(scratch)
    first, other = specimens.letter(COMPANY, dpi=200), specimens.letter(None, dpi=200).convert("L")
    content = encoded(first, "PDF", save_all=True, append_images=[other] * 499)

    def placed(name, content):
        office.drop(name, content)
        return until(lambda: not any(office.inbox.iterdir()))

    def letter(number):
        filed = placed(f"{number}", page + b"%d" % number)
        unread = f"SELECT * FROM documents WHERE original_name = '{number}' AND text IS NULL"
        return filed / unit, (filed + until(lambda: not office.rows(unread), 0.02)) / unit

    with office.daemon() as daemon:
        times = {"alone": [letter(number) for number in range(7)]}
        began = time.perf_counter()
        filed = placed("long", content)
        times["behind it"] = [letter(number) for number in range(7, 14)]
        peaks = [0]
        until(lambda: peaks.append(_peak_megabytes(daemon)) or not office.rows("SELECT * FROM chores"), 0.5)
        indexed = time.perf_counter() - began
    print(
        f"500 pages: placed {filed / unit:.2f}, searchable {indexed / unit:.0f}, worker {max(peaks):.0f} MB"
    )
    for name, each in times.items():
        filed, indexed = map(statistics.median, zip(*each, strict=True))
        print(f"a letter {name}: placed {filed:.2f}, searchable {indexed:.1f}")


def measure(scratch, data):
    office, unit, page = _office(scratch)
    with office.daemon() as daemon:
        for name, content in [
            ("warm-up", page),
            ("warm-up photo", encoded(specimens.photo(), "JPEG")),
            *_scans(data),
        ]:
            office.drop(name, content)
            filed = until(lambda: not any(office.inbox.iterdir()))
            indexed = filed + until(lambda: not office.rows("SELECT * FROM chores"), 0.05)
            status, peak = office.rows()[-1]["status"], _peak_megabytes(daemon)
            print(
                f"{name:26} {status:7} placed {filed / unit:5.2f}, searchable {indexed / unit:6.1f},",
                f"worker {peak:.0f} MB",
                flush=True,
            )
            time.sleep(0.5)
