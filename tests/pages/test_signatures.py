import gzip
import io
import tarfile
import zipfile
from contextlib import closing

import pikepdf
import pytest

from sortroom.errors import Headless, IncompleteScan, UnreadableScan
from sortroom.jobs import Job
from sortroom.routing.evidence import Origin
from sortroom.work.pool import Pool
from tests.pages.files import text_pdf

INVOICE, NOTICE = text_pdf(["Invoice for toner"]), text_pdf(["Notice of dismissal"])
PRINTER = b"\x1b%-12345X"


def zipped(*letters):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for number, letter in enumerate(letters):
            archive.writestr(f"{number}.pdf", letter)
    return buffer.getvalue()


def tarred(*letters):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w", format=tarfile.GNU_FORMAT) as archive:
        for number, letter in enumerate(letters):
            member = tarfile.TarInfo(f"%PDF-{number}.pdf")
            member.size = len(letter)
            archive.addfile(member, io.BytesIO(letter))
    return buffer.getvalue()


def mailed(*letters):
    return b"X-Mailer: a\r\n copier\r\nFrom: a@example.org\r\n\r\n" + b"\r\n--part\r\n\r\n".join(letters)


def gzipped(*letters):
    return gzip.compress(b"".join(letters), compresslevel=0)


def in_an_unknown_container(*letters):
    return b"BUNDLE" + b"".join(letter + b"END OF ENTRY" for letter in letters)


@pytest.mark.parametrize("pack", [tarred, gzipped, in_an_unknown_container])
@pytest.mark.parametrize("letters", [[INVOICE], [INVOICE, NOTICE]], ids=["one", "two"])
def test_a_container_of_pdfs_is_not_a_scan(opened, pack, letters):
    with pytest.raises(UnreadableScan, match=r"^not a scan: ") as refusal:
        opened(pack(*letters))
    assert not isinstance(refusal.value, IncompleteScan | Headless)


@pytest.mark.parametrize(("pack", "kind"), [(zipped, "ZIP"), (mailed, "EMAIL")])
def test_a_zip_or_a_message_is_not_taken_for_the_pdf_in_it(opened, pack, kind):
    scan = opened(pack(INVOICE))
    assert (scan.kind, scan.is_cover) == (kind, True)


def test_a_text_about_pdf_is_not_a_scan(opened):
    with pytest.raises(UnreadableScan, match=r"^not a scan: "):
        opened(b"Such a file starts with %PDF-1.7 and ends with %%EOF\n")


@pytest.mark.parametrize("junk", [b"", b"junk"])
def test_pdfs_joined_end_to_end_are_not_read_as_one_of_them(opened, junk):
    with pytest.raises(UnreadableScan, match="in the inbox"):
        opened(junk + INVOICE + NOTICE)


def test_a_pdf_may_have_another_attached(opened):
    pdf = pikepdf.open(io.BytesIO(INVOICE))
    pdf.attachments["notice.pdf"] = NOTICE
    pdf.save(buffer := io.BytesIO(), compress_streams=False)
    assert NOTICE in buffer.getvalue()
    with opened(buffer.getvalue()) as read:
        assert read.pages[0].layer[0].text == "Invoice for toner"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"\xef\xbb\xbf", b""),
        (b"\n\xa0\xa4\x03", b"\r\n"),
        (bytes(128), bytes(128)),
        (b"HTTP/1.1 200 OK\r\nContent-Type: application/pdf\r\n\r\n", b""),
        (b"Content-Type: application/pdf\r\n\r\n", b""),
        (PRINTER + b"@PJL JOB\r\n@PJL ENTER LANGUAGE=PDF\r\n", PRINTER + b"@PJL EOJ\r\n" + PRINTER),
    ],
)
def test_a_pdf_is_read_through_a_little_junk(opened, before, after):
    with opened(before + INVOICE + after) as read:
        assert read.pages[0].layer[0].text == "Invoice for toner"
    with pytest.raises(IncompleteScan):
        opened(before + INVOICE[:-40])


def test_only_a_file_that_begins_like_nothing_is_headless(office):
    office.plain()
    files = {"tail": INVOICE[100:], "hole": bytes(100) + INVOICE[100:], "crumb": b"%%EOF\n"}
    files |= {"empty": b"", "cut": INVOICE[:100], "whole": INVOICE}
    files |= {pack.__name__: pack(INVOICE) for pack in (zipped, tarred, mailed)}
    with closing(Pool(office.config)) as pool:
        seen = {name: pool.examine(Job(str(office.drop(name, files[name])), Origin(name))) for name in files}
    assert {name for name in files if seen[name].headless} == {"tail", "hole", "crumb"}
    assert {name for name in files if seen[name].incomplete} == {"hole", "crumb", "empty", "cut"}
