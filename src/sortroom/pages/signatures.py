"""Telling what a file is from its bytes."""

import re
import tarfile
from typing import BinaryIO

from sortroom.errors import IncompleteScan, UnknownStart, UnreadableScan, UnwrittenStart
from sortroom.pages import einvoice, wholeness

HEADER_BYTES = 1024  # within which PDF readers look for the header
SHORTEST_START = 16  # bytes: fewer, or this many zeros, say nothing yet
BLOCK = 1 << 18
OVERLAP = 1024  # bytes that two blocks share, so that no match falls between them
SCANS = {  # a file with one of these that will not open is unfinished; one without is something else
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "WEBP": rb"RIFF....WEBP",
    "BMP": rb"BM....\0\0",
    "GIF": rb"GIF8",
    "HEIF": rb"....ftyp(hei|hev|mif1|msf1)",
    "PDF": rb"%PDF-",
}
CONTAINERS = {  # each can hold a PDF byte for byte
    "an archive": rb"\x1f\x8b\x08|BZh[1-9]1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|\x04\x22\x4d\x18|7z\xbc\xaf|Rar!\x1a"
    rb"|MSCF\0|!<arch>\n|07070[127][0-9A-Fa-f]{12}",
    "an Outlook message or an office document": rb"\xd0\xcf\x11\xe0|\x78\x9f\x3e\x22|\{\\rtf",
}
UNPACKED = {
    "ZIP": rb"PK(\x03\x04|\x05\x06|\x07\x08)",
    "EMAIL": rb"(?i)(\xef\xbb\xbf)?(from [^\n]*\n)?([\w-]+:[^\n]*\n([ \t][^\n]*\n)*)*"
    rb"(from|to|subject|received|return-path|delivered-to|message-id|mime-version):",
}
TYPESET = ("XML", *UNPACKED)
"""The kinds whose pages are drawn from their text."""
MAIL_HEADER_BYTES = 1 << 15  # servers put long signatures and spam reports before the usual headers
NOT_A_SCAN = f"not a scan: the formats are {', '.join(sorted(SCANS))}, e-invoices in XML, e-mails and zips"
XML_START = rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<"
PDF_START = re.compile(rb"%PDF-\d\.\d(\s*(\0|\Z)|[^\r\n]{0,80}[\r\n]\s*(%|\d+\s+\d+\s+obj))")
JOINED_PDF = re.compile(rb"%%EOF[\s\0]*%PDF-\d")
PRINT_JOB_END = re.compile(rb"(\x1b%-12345X|\x1bE|@PJL[^\n]*|[\s\0\x04\x1a])*+")


def kind_of(file: BinaryIO) -> str:
    """A key of SCANS, or one of TYPESET. Raises UnreadableScan for any other file."""
    header = file.read(HEADER_BYTES)
    if not header:
        raise IncompleteScan("the file is empty")
    if container := _container(header):
        raise UnreadableScan(f"{NOT_A_SCAN}. This is {container}: put the scans from it in the inbox")
    longer = header + file.read(MAIL_HEADER_BYTES)
    if packed := next((kind for kind, signature in UNPACKED.items() if re.match(signature, longer)), None):
        return packed
    kind = next((kind for kind, signature in SCANS.items() if re.match(signature, header, re.S)), None)
    if kind == "PDF" and _holds(file, JOINED_PDF, 1):
        raise UnreadableScan("the file is several PDFs joined end to end: put each in the inbox by itself")
    if kind:
        return kind
    if re.match(XML_START, header) and einvoice.is_einvoice(file):
        return "XML"
    if start := PDF_START.search(header):
        _require_lone_pdf(file, start.start())
        return "PDF"
    if len(header) < SHORTEST_START or not any(header[:SHORTEST_START]):
        raise UnwrittenStart("the file's start was never written")
    raise UnknownStart(NOT_A_SCAN)


def _container(header: bytes) -> str | None:
    try:  # it starts with a member's name, which can look like any signature, so only its checksum tells
        tarfile.TarInfo.frombuf(header[: tarfile.BLOCKSIZE], "latin-1", "strict")
    except tarfile.HeaderError:
        return next((name for name, signature in CONTAINERS.items() if re.match(signature, header)), None)
    return "a tar archive"


def _require_lone_pdf(file: BinaryIO, start: int) -> None:
    """Printers and web servers put junk before a PDF. Only a container has more to come after it."""
    if _holds(file, PDF_START, start + 1) or not PRINT_JOB_END.fullmatch(wholeness.after_pdf(file)):
        raise UnreadableScan(f"{NOT_A_SCAN}. This holds a PDF among other data: put the PDF in the inbox")


def _holds(file: BinaryIO, pdf_header: re.Pattern[bytes], start: int) -> bool:
    file.seek(start)
    block = b""
    while more := file.read(BLOCK):
        block = block[-OVERLAP:] + more
        if b"%PDF-" in block and pdf_header.search(block):  # `in` is the quicker way to rule a block out
            return True
    return False
