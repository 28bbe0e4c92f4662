"""New files from the pages of others. No picture is compressed again."""

from contextlib import ExitStack
from itertools import groupby

import pikepdf

from sortroom import memory
from sortroom.config import Config
from sortroom.errors import SortroomError, UnreadableScan
from sortroom.jobs import Leaf, Part
from sortroom.names import pdf_name
from sortroom.pages import Scan, limits
from sortroom.pages.pdf import rewriting
from sortroom.searchable import overlay
from sortroom.searchable.writing import as_pdf
from sortroom.work.writing import writing_parts


def assemble(scans: list[Scan], results: dict[str, list[Leaf]], config: Config) -> list[Part]:
    """Pages of one file keep its format. Whatever is merged or turned becomes a PDF."""
    if any(scan.is_cover for scan in scans):
        raise SortroomError(
            "E-invoices, portfolios, forms and messages hold more than their pages, and stay whole."
        )
    limits.check_pages(max(map(len, results.values())), config.limits)
    with writing_parts(config) as write:
        return [
            write(_joined(scans, leaves, config), pdf_name(name))
            if len(scans) > 1 or any(leaf.turns for leaf in leaves)
            else write(scans[0].extract([leaf.page for leaf in leaves]), name)
            for name, leaves in results.items()
        ]


def _joined(scans: list[Scan], leaves: list[Leaf], config: Config) -> bytes:
    memory.expect(limits.COPIES_OF_PART * sum(scan.path.stat().st_size for scan in scans))
    try:
        with ExitStack() as files, pikepdf.new() as joined:
            sources = [files.enter_context(as_pdf(scan, config)) for scan in scans]
            for source, run in groupby(leaves, lambda leaf: leaf.source):
                joined.add_pages_from(sources[source], [leaf.page - 1 for leaf in run], outlines="ignore")
            for page, leaf in zip(joined.pages, leaves, strict=True):
                overlay.turn(page, leaf.turns)
            return rewriting.saved(joined, max(source.pdf_version for source in sources))
    except pikepdf.PdfError as error:
        raise UnreadableScan(rewriting.DAMAGED) from error
