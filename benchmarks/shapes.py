"""Scans of unusual size and kind: the time until each is filed, and the most memory that a worker takes."""

import re
import time
from contextlib import suppress
from pathlib import Path

import psutil
from PIL import Image

from benchmarks.timing import peer, until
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


def _long_scan(data):
    first = specimens.letter(COMPANY, dpi=200)
    page = Image.new("L", first.size, "white")
    page.paste(specimens.letter(None, dpi=200).crop((0, 400, 1654, 800)))
    yield "500 scanned pages", encoded(first, "PDF", save_all=True, append_images=[page] * 499)


def _peak_megabytes(daemon):
    """The highest that any worker has reached since the last call."""
    peaks = [0]
    for child in psutil.Process(daemon.pid).children():
        with suppress(OSError, TypeError):
            peaks.append(int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text())[1]))
            Path(f"/proc/{child.pid}/clear_refs").write_text("5")
    return max(peaks) / 1000


def long(scratch, data):
    measure(scratch, data, _long_scan)


def measure(scratch, data, scans=_scans):
    office = Office(scratch)
    office.configure(workers=None)
    office.teach(COMPANY, "finance")
    (scratch / "page.png").write_bytes(page := encoded(specimens.letter(COMPANY, seed=1, dpi=300)))
    unit = peer(["tesseract", scratch / "page.png", "-"])
    print(f"The unit is Tesseract's time on one A4 page at 300 dpi: {unit:.2f} s")
    with office.daemon() as daemon:
        for name, content in [
            ("warm-up", page),
            ("warm-up photo", encoded(specimens.photo(), "JPEG")),
            *scans(data),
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
