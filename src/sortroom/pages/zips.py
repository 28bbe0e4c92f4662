"""The files in a zip. Their names are only ever labels: nothing is written under one."""

import re
import zipfile
from functools import partial
from pathlib import Path

from sortroom.config import Limits
from sortroom.errors import IncompleteScan, UnreadableScan
from sortroom.pages import limits
from sortroom.pages.container import Container, Member
from sortroom.pages.signatures import NOT_A_SCAN

OFFICE = {"[Content_Types].xml", "mimetype", "META-INF/MANIFEST.MF", "Index/Document.iwa"}
LITTER = re.compile(r"(?i)(^|/)(__macosx/.*|\._[^/]*|\.ds_store|thumbs\.db|desktop\.ini)$")
ENCRYPTED = 1  # a bit of a member's flags


def read(path: Path, allowed: Limits) -> Container:
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise IncompleteScan("the zip is cut off or damaged") from error
    if OFFICE.intersection(archive.namelist()):
        raise UnreadableScan(f"{NOT_A_SCAN}. This is an office document: save it as a PDF")
    files = [entry for entry in archive.infolist() if not entry.is_dir()]
    limits.check_files(len(files), allowed)
    return Container([_member(archive, entry) for entry in files])


def _member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Member:
    litter = "a file manager's notes" if LITTER.search(entry.filename) else ""
    return Member(entry.filename, entry.file_size, partial(_unpack, archive, entry), left_out_as=litter)


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & ENCRYPTED:
        raise UnreadableScan("it needs a password")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)  # so that a false size unpacks no more than it states
    except Exception as error:  # each decompressor has errors of its own
        if isinstance(error, OSError) and error.errno:
            raise
        raise UnreadableScan(f"it cannot be unpacked ({error})") from error
