"""A picture file as a PDF. It is written page by page, since pikepdf would hold every picture in memory."""

import warnings
from typing import BinaryIO

from PIL import Image
from PIL.TiffImagePlugin import TiffImageFile

from sortroom.config import Limits
from sortroom.errors import UnreadableScan
from sortroom.pages import Scan
from sortroom.pages.raster import tiffpages
from sortroom.searchable import streams

POINTS_PER_INCH = 72
CATALOG, PAGES = 1, 2  # the numbers of these objects
PROFILE_SPACES = {"/DeviceGray": (b"GRAY", 1), "/DeviceRGB": (b"RGB ", 3), "/DeviceCMYK": (b"CMYK", 4)}
PROFILE_SPACE = slice(16, 20)  # where an ICC profile names its own
ORIENTATIONS = {
    2: "-1 0 0 1 1 0",
    3: "-1 0 0 -1 1 1",
    4: "1 0 0 -1 0 1",
    5: "0 -1 -1 0 1 1",
    6: "0 -1 1 0 0 1",
    7: "0 1 1 0 0 0",
    8: "0 1 -1 0 1 0",
}
"""By EXIF's number, the matrix that displays a picture in the unit square."""


class _Objects:
    """The objects of a PDF, each written as it comes."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._offsets = file, {CATALOG: 0, PAGES: 0}
        file.write(b"%PDF-1.7\n")

    def add(self, entries: str, data: bytes | None = None, number: int | None = None) -> str:
        """Returns a reference to it."""
        number = number or len(self._offsets) + 1
        self._offsets[number] = self._file.tell()
        if data is None:
            self._file.write(f"{number} 0 obj <<{entries}>> endobj\n".encode())
        else:
            start = f"{number} 0 obj <<{entries} /Length {len(data)}>> stream\n"
            self._file.writelines((start.encode(), data, b"\nendstream endobj\n"))
        return f"{number} 0 R"

    def finish(self, pages: list[str]) -> None:
        tree = self.add(f"/Type /Pages /Count {len(pages)} /Kids [{' '.join(pages)}]", number=PAGES)
        root = self.add(f"/Type /Catalog /Pages {tree}", number=CATALOG)
        size, rows = len(self._offsets) + 1, "".join(f"{at:010} 00000 n \n" for at in self._offsets.values())
        trailer = f"trailer <</Size {size} /Root {root}>>\nstartxref\n{self._file.tell()}\n%%EOF\n"
        self._file.write(f"xref\n0 {size}\n0000000000 65535 f \n{rows}{trailer}".encode())
        self._file.flush()


def wrap(scan: Scan, limits: Limits, target: BinaryIO) -> None:
    objects, pages = _Objects(target), []
    with scan.path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about metadata, in files that decode well
        image = Image.open(file, formats=[scan.kind])
        frames = tiffpages.frames(image, limits) if isinstance(image, TiffImageFile) else [0]
        for page, frame in zip(scan.pages, frames, strict=True):
            scan.on_page(page.number)
            try:
                image.seek(frame)
                picture = streams.of(image, file)
            except (OSError, SyntaxError, ValueError) as error:
                if isinstance(error, OSError) and error.errno:
                    raise
                raise UnreadableScan(f"page {page.number} is damaged ({error})") from error
            pages.append(_page(objects, picture, image.info.get("icc_profile"), page.inches))
    objects.finish(pages)


def _page(objects: _Objects, picture: streams.Packed, profile: object, inches: tuple[float, float]) -> str:
    space = _space(objects, picture.strips[0].space, profile)
    width, height = (f"{POINTS_PER_INCH * side:.3f}" for side in inches)
    content = [f"{width} 0 0 {height} 0 0 cm {ORIENTATIONS.get(picture.orientation, '1 0 0 1 0 0')} cm"]
    names, rows_left = [], picture.height
    for number, strip in enumerate(picture.strips):
        size = f"/Width {strip.width} /Height {strip.height}"
        entries = f"/Type /XObject /Subtype /Image {size} /ColorSpace {space} {strip.entries}"
        names.append(f"/Strip{number} {objects.add(entries, strip.data)}")
        rows_left -= strip.height
        share, bottom = strip.height / picture.height, rows_left / picture.height
        content.append(f"q 1 0 0 {share:.8f} 0 {bottom:.8f} cm /Strip{number} Do Q")
    return objects.add(
        f"/Type /Page /Parent {PAGES} 0 R /MediaBox [0 0 {width} {height}]"
        f" /Resources <</XObject <<{' '.join(names)}>>>>"
        f" /Contents {objects.add('', ' '.join(['q', *content, 'Q']).encode())}"
    )


def _space(objects: _Objects, device: str, profile: object) -> str:
    """With the picture's colour profile, if it has one of the right kind."""
    kind, channels = PROFILE_SPACES[device]
    if isinstance(profile, bytes) and profile[PROFILE_SPACE] == kind:
        return f"[/ICCBased {objects.add(f'/N {channels}', profile)}]"
    return device
