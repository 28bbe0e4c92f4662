"""A bare e-invoice or a message, set as pages that a person can read and that analyzers can take."""

import re
import tempfile
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import batched, islice
from pathlib import Path
from typing import BinaryIO, cast

import pikepdf

from sortroom.config import Config
from sortroom.findings import Box, Line, Word
from sortroom.pages import einvoice, limits
from sortroom.pages.container import Container
from sortroom.pages.einvoice import EInvoice
from sortroom.pages.pdf.source import PdfSource
from sortroom.words import printable

WIDTH, HEIGHT, MARGIN, SIZE, LEADING = 595, 842, 57, 10, 14  # points
ADVANCE = 0.6 * SIZE  # of every letter in Courier
COLUMNS, ROWS = 80, 52
LONGEST_TEXT = 50_000  # characters of a message that are shown


class _Typeset(PdfSource):
    """The layer has every character. The picture has only those of Western Europe."""

    def __init__(self, rows: Iterable[str], config: Config) -> None:
        self._sheets = list(batched(rows, ROWS, strict=False))
        limits.check_pages(len(self._sheets), config.limits)
        with tempfile.NamedTemporaryFile(prefix="sortroom-") as drawn:  # it is held open without a name
            _as_pdf(self._sheets).save(cast(BinaryIO, drawn.file))
            drawn.flush()
            super().__init__(Path(drawn.name), config)

    def layer(self, index: int) -> tuple[Line, ...]:
        return tuple(
            Line.of([_word(word, run.start(), number) for word in re.finditer(r"\S+", run[0])])
            for number, row in enumerate(self._sheets[index])
            for run in re.finditer(r"\S+(?: \S+)*", row)
        )


class XmlSource(_Typeset):
    kind = "XML"

    def __init__(self, path: Path, config: Config) -> None:
        with path.open("rb") as file:
            self._invoice = einvoice.read(file)
        super().__init__(_rows(self._invoice), config)

    def einvoice(self) -> EInvoice:
        return self._invoice


class ContainerSource(_Typeset):
    def __init__(self, container: Container, kind: str, config: Config) -> None:
        self.kind = kind
        lines = [
            *container.text[:LONGEST_TEXT].splitlines(),
            "",
            *(f"File: {m.name}" for m in container.members),
        ]
        rows = (row for line in lines for row in textwrap.wrap(printable(line), COLUMNS) or [""])
        super().__init__(islice(rows, ROWS * config.limits.pages), config)

    def obstacle(self) -> str:
        return (
            f"it is {'a zip' if self.kind == 'ZIP' else 'an e-mail'}, and only the files in it are documents"
        )


def _word(word: re.Match[str], column: int, row: int) -> Word:
    x, y = MARGIN + (column + word.start()) * ADVANCE, MARGIN + row * LEADING - 0.8 * SIZE
    return Word(word[0], Box(x / WIDTH, y / HEIGHT, len(word[0]) * ADVANCE / WIDTH, SIZE / HEIGHT))


def _rows(invoice: EInvoice) -> Iterator[str]:
    def wrapped(*texts: str) -> list[str]:
        return [row for text in texts for row in textwrap.wrap(text, COLUMNS)] + [""]

    def labelled(*pairs: tuple[str, str], unit: str = "") -> list[str]:
        return wrapped(*(f"{label:<16}{value} {unit}" for label, value in pairs if value))

    yield from wrapped(*invoice.seller) + wrapped("Bill to:", *invoice.buyer)
    yield from wrapped("CREDIT NOTE" if invoice.is_credit_note else "INVOICE")
    yield from labelled(
        ("Number:", invoice.number),
        ("Issue date:", invoice.date),
        ("Due date:", invoice.due_date),
        ("Reference:", invoice.reference),
    )
    for quantity, name, amount in invoice.items:
        first, *rest = textwrap.wrap(name, 50) or [""]
        yield f"{re.sub(r'[.]0*$', '', quantity)[:10]:>10}  {first:<50}  {amount[:16]:>16}"
        yield from (" " * 12 + row for row in rest)
    yield ""
    sums = ("Tax:", invoice.tax), ("Total:", invoice.total), ("To pay:", invoice.payable)
    yield from labelled(*sums, unit=invoice.currency) + labelled(*(("IBAN:", iban) for iban in invoice.ibans))
    yield from wrapped(*invoice.notes)[:-1]


def _as_pdf(sheets: list[tuple[str, ...]]) -> pikepdf.Pdf:
    pdf, name = pikepdf.new(), pikepdf.Name
    font = pikepdf.Dictionary(
        Type=name.Font, Subtype=name.Type1, BaseFont=name.Courier, Encoding=name.WinAnsiEncoding
    )
    for rows in sheets:
        page = pdf.add_blank_page(page_size=(WIDTH, HEIGHT))
        page.add_resource(font, name.Font, name.F1)
        shown = " ".join(f"<{''.join(map(_drawn, row))}> Tj T*" for row in rows)
        page.contents_add(f"BT /F1 {SIZE} Tf {LEADING} TL {MARGIN} {HEIGHT - MARGIN} Td {shown} ET".encode())
    return pdf


def _drawn(letter: str) -> str:
    bare = unicodedata.normalize("NFKD", letter)[0]
    return (letter.encode("cp1252", "ignore") or bare.encode("cp1252", "replace")).hex()
