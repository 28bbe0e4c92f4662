"""Barcodes and QR codes on every page."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from sortroom import Analyzer, Box, Finding, Section, hookimpl

if TYPE_CHECKING:
    from sortroom import Scan

DPI = 200  # a bar of 0.25 mm, the narrowest in office use, is two pixels wide
# Left to choose, zxing takes some Code 39 for an Italian medicine's Code 32, and `/H` in it for `(`.
FORMATS = "AllMatrix,Codabar,Code39Std,Code93,Code128,DataBar,DXFilmEdge,EANUPC,ITF,Telepen"


class BarcodeSettings(Section):
    full_ascii: bool = False
    """Read pairs in Code 39, such as `+A`, as the one character that they stand for."""


class Barcodes(Analyzer):
    name = "barcode"
    version = "2"
    Settings = BarcodeSettings
    settings: BarcodeSettings

    def analyze(self, scan: Scan) -> Iterator[Finding]:
        import zxingcpp

        formats = zxingcpp.barcode_formats_from_str(
            FORMATS + (",Code39Ext" if self.settings.full_ascii else "")
        )
        for page in scan.pages:
            pixels = page.grey(dpi=min(page.dpi, DPI))
            height, width = pixels.shape
            for code in zxingcpp.read_barcodes(pixels, formats, try_invert=False, try_downscale=False):
                at = code.position
                corners = (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
                box = Box.around((corner.x / width, corner.y / height) for corner in corners)
                yield Finding(
                    "barcode", code.text, page=page.number, box=box, details={"format": code.format.name}
                )


@hookimpl
def sortroom_analyzers() -> Iterable[type[Analyzer]]:
    return [Barcodes]
