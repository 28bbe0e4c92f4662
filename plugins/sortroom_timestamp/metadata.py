"""The dates that a file carries besides its pictures. They are findings of their own, and name no file."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from PIL import ExifTags, Image

from sortroom import Finding, Scan


def file_dates(scan: Scan) -> Iterator[Finding]:
    with suppress(FileNotFoundError):  # moved while it was being read
        modified = datetime.fromtimestamp(scan.path.stat().st_mtime, UTC)
        yield Finding("file_time", modified.isoformat(timespec="seconds"))
    if scan.kind not in ("PDF", "PNG"):  # Pillow decodes a PNG to reach its EXIF
        with suppress(OSError, ValueError, SyntaxError), Image.open(scan.path) as image:
            taken = image.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
            yield Finding("exif_time", datetime.strptime(str(taken)[:19], "%Y:%m:%d %H:%M:%S").isoformat())
