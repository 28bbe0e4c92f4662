"""The files inside a PDF: those of a portfolio, whose own page is only a cover, and an invoice's data."""

import io
from contextlib import suppress
from functools import partial

import pikepdf

from sortroom import memory
from sortroom.errors import UnreadableScan
from sortroom.pages import einvoice
from sortroom.pages.enclosures import Enclosure

UNPACKED_BYTES = 200_000_000  # of one file: the decoder holds it twice, within a worker's usual memory
COPIES = 3  # of a file, in memory while it is unpacked
DAMAGE = (pikepdf.PikepdfError, AttributeError, KeyError, RuntimeError, TypeError, ValueError)


def files(pdf: pikepdf.Pdf) -> list[Enclosure]:
    """Empty unless it is a portfolio: an ordinary attachment is not part of the document."""
    return _attached(pdf) if "/Collection" in pdf.Root else []


def embedded_invoice(pdf: pikepdf.Pdf) -> einvoice.EInvoice | None:
    """If it is damaged, the print is read."""
    for each in _attached(pdf):
        if each.name.lower() in einvoice.EMBEDDED_NAMES:
            with suppress(UnreadableScan):
                if einvoice.is_einvoice(file := io.BytesIO(each.unpack(einvoice.MOST_BYTES))):
                    return einvoice.read(file)
    return None


def _attached(pdf: pikepdf.Pdf) -> list[Enclosure]:
    try:
        listed = list(pikepdf.NameTree(pdf.Root.Names.EmbeddedFiles).items())
    except DAMAGE:
        listed = [("the list of files", pikepdf.Dictionary())]  # which then fails to unpack
    return [Enclosure(_name(key, entry), partial(_unpack, entry)) for key, entry in listed]


def _name(key: str, entry: pikepdf.Object) -> str:
    return str(entry.get("/UF") or entry.get("/F") or key) if isinstance(entry, pikepdf.Dictionary) else key


def _unpack(entry: pikepdf.Object, most: int) -> bytes:
    most = max(min(most, UNPACKED_BYTES), 1)  # 0 would lift the limit
    memory.expect(COPIES * most)
    before = pikepdf.settings.set_qpdf_limits(flate_max_memory=most, run_length_max_memory=most)
    try:
        return (entry.EF["/F"] if "/F" in entry.EF else entry.EF["/UF"]).read_bytes()
    except DAMAGE as error:
        raise UnreadableScan(f"it is damaged, or unpacks to over {most / 1e6:,.4g} MB") from error
    finally:
        pikepdf.settings.set_qpdf_limits(**before)  # type: ignore[arg-type]  # its own result
