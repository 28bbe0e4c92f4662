import io
import re

import pikepdf
import pytest

from sortroom.errors import IncompleteScan
from tests.pages.files import text_pdf

PLAIN = text_pdf(["Invoice for toner"])


def resaved(attached=None, **options):
    pdf = pikepdf.open(io.BytesIO(PLAIN))
    if attached:
        pdf.attachments["other.pdf"] = attached
    pdf.save(buffer := io.BytesIO(), **options)
    return buffer.getvalue()


def updated():
    """With an incremental update, as a viewer appends one."""
    previous, root = re.search(rb"startxref\s+(\d+)", PLAIN)[1], re.search(rb"/Root \d+ 0 R", PLAIN)[0]
    start = PLAIN + b"90 0 obj\n<< /Title (Signed) >>\nendobj\n"
    table = b"xref\n90 1\n%010d 00000 n \ntrailer\n<< /Size 91 %s /Prev %s >>\n"
    return start + table % (len(PLAIN), root, previous) + b"startxref\n%d\n%%%%EOF\n" % len(start)


WHOLE = {
    "plain": PLAIN,
    "object streams": resaved(object_stream_mode=pikepdf.ObjectStreamMode.generate),
    "linearised": resaved(linearize=True),
    "updated": updated(),
    "after junk": b"junk\n" + PLAIN,
}


@pytest.mark.parametrize("name", WHOLE)
def test_a_pdf_that_lacks_only_its_end_marker_is_read(opened, name):
    for lost in range(1, len(b"\n%%EOF\n") + 1):
        with opened(WHOLE[name][:-lost]) as read:
            assert str(read.pages[0].text) == "Invoice for toner"


@pytest.mark.parametrize("name", WHOLE)
def test_a_pdf_that_lacks_more_is_cut_off(opened, name):
    for lost in range(len(b"\n%%EOF\n") + 1, 60):
        with pytest.raises(IncompleteScan):
            opened(WHOLE[name][:-lost])


def test_a_pdf_cut_inside_an_update_is_cut_off(opened):
    whole = updated()
    for end in range(len(PLAIN) + len(b"90 0"), whole.rindex(b"\n%%EOF")):
        with pytest.raises(IncompleteScan):
            opened(whole[:end])


def test_a_preallocated_pdf_waits_for_its_last_bytes(opened):
    with pytest.raises(IncompleteScan):
        opened(PLAIN[:-3].ljust(len(PLAIN), b"\0"))


def test_the_end_of_an_attached_pdf_is_not_the_end_of_the_file(opened):
    whole = resaved(PLAIN, compress_streams=False)
    with pytest.raises(IncompleteScan):
        opened(whole[: whole.index(PLAIN) + len(PLAIN) - 3])
