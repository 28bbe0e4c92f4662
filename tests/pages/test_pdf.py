import io
import zlib

import pikepdf
import pytest
from pikepdf import Dictionary, Name

from sortroom import PROBLEM, Config, specimens
from sortroom.errors import UnreadableScan
from sortroom_text import Text
from tests.office import FILE_ALL, encoded, only
from tests.pages.files import locked_pdf, text_pdf

LETTER = specimens.letter(None, dpi=100).convert("L")
JPEG, FLATE = encoded(LETTER, "JPEG"), zlib.compress(LETTER.tobytes())
JPX = encoded(LETTER, "JPEG2000")
SOUND = {
    "JPEG": (Name.DCTDecode, JPEG),
    "JPEG without its end marker": (Name.DCTDecode, JPEG[:-2]),
    "JPEG 2000": (Name.JPXDecode, JPX),
    "Flate": (Name.FlateDecode, FLATE),
    "black Flate": (Name.FlateDecode, zlib.compress(bytes(len(LETTER.tobytes())))),
    "white JPEG 2000": (Name.JPXDecode, encoded(LETTER.point(lambda _: 255), "JPEG2000")),
}
DAMAGED = {
    "JPEG with no start": (Name.DCTDecode, bytes(400) + JPEG[400:]),
    "JPEG with no end": (Name.DCTDecode, JPEG[: len(JPEG) // 2]),
    "JPEG 2000": (Name.JPXDecode, bytes(400) + JPX[400:]),
    "JBIG2": (Name.JBIG2Decode, bytes(range(256))),
    "Flate with no start": (Name.FlateDecode, bytes(400) + FLATE[400:]),
    "Flate with no end": (Name.FlateDecode, FLATE[: len(FLATE) // 2]),
    "unknown codec": (Name.LaterDecode, JPEG),
}


def pdf_of(*pages):
    return pikepdf.open(io.BytesIO(text_pdf(*pages)))


def saved(pdf):
    pdf.save(
        buffer := io.BytesIO(), stream_decode_level=pikepdf.StreamDecodeLevel.none, compress_streams=False
    )
    return buffer.getvalue()


def picture(pdf, codec, data, size=LETTER.size):
    kind = {"Subtype": Name.Image, "ColorSpace": Name.DeviceGray, "Filter": codec}
    bits = 1 if codec == Name.JBIG2Decode else 8
    return pdf.make_stream(data, Width=size[0], Height=size[1], BitsPerComponent=bits, **kind)


def draw(page, xobject, width=595, height=842):
    page.contents_add(
        f" q {width} 0 0 {height} 0 0 cm {page.add_resource(xobject, Name.XObject)} Do Q".encode()
    )


def with_last_page(codec, data, *earlier, **options):
    pdf = pdf_of(*earlier, [])
    draw(pdf.pages[-1], picture(pdf, codec, data, **options))
    return saved(pdf)


def form():
    pdf = pdf_of(["Subject:", "Branch:", "Signed by the applicant"])

    def annotation(row, subtype, **entries):
        edges = [150, 766 - 16 * row, 400, 780 - 16 * row]
        return pdf.make_indirect(Dictionary(Subtype=subtype, Rect=edges, DA="/F1 11 Tf 0 g", **entries))

    fields = [
        annotation(0, Name.Widget, FT=Name.Tx, T="subject", V="Grievance of Zoë"),
        annotation(1, Name.Widget, FT=Name.Ch, T="branch", V="7", Ff=1 << 17, Opt=[["7", "Harbour office"]]),
        annotation(4, Name.Widget, FT=Name.Tx, T="pin", V="opensesame", Ff=1 << 13),
        annotation(5, Name.Widget, FT=Name.Tx, T="hidden", V="bookkeeping", F=2),
        annotation(6, Name.Widget, FT=Name.Btn, T="tick", V=Name.Off),
    ]
    notes = [
        annotation(8, Name.FreeText, Contents="Typed\rremark"),
        annotation(9, Name.Text, Contents="Urgent"),
    ]
    pdf.pages[0].Annots = fields + notes
    pdf.Root.AcroForm = Dictionary(Fields=fields, DR=pdf.pages[0].Resources, NeedAppearances=True)
    return pdf


FORM_TEXT = "Subject:|Grievance of Zoë|Branch:|Harbour office|Signed by the applicant|Typed|remark|Urgent"


def test_filled_fields_and_notes_are_read_beside_their_labels_and_drawn(opened):
    with opened(saved(form())) as read:
        assert "|".join(line.text for line in read.pages[0].layer) == FORM_TEXT
        box, pixels = read.pages[0].layer[1].box, read.pages[0].grey()
        assert box == pytest.approx((150 / 595, 62 / 842, 250 / 595, 14 / 842), abs=0.001)
        assert pixels[box.slices(pixels.shape)].min() < 100


@pytest.mark.filterwarnings("ignore:This document has")
def test_a_field_is_read_although_its_form_was_lost(opened):
    pdf = form()
    del pdf.Root.AcroForm
    with opened(saved(pdf)) as read:
        assert "Grievance of Zoë" in [line.text for line in read.pages[0].layer]


def test_a_part_keeps_its_fields_and_its_hidden_layers(opened):
    pdf = form()
    draft = pdf.make_indirect(Dictionary(Type=Name.OCG, Name="draft"))
    pdf.Root.OCProperties = Dictionary(OCGs=[draft], D=Dictionary(OFF=[draft]))
    pdf.pages[0].add_resource(draft, Name.Properties, Name.Draft)
    pdf.pages[0].contents_add(b" /OC /Draft BDC 0 0 595 400 re f EMC")
    pdf.add_blank_page()
    with opened(saved(pdf)) as stack, opened(stack.extract([1])) as part:
        assert ["|".join(line.text for line in page.layer) for page in part.pages] == [FORM_TEXT]
        assert part.pages[0].grey().mean() > 250


def test_a_locked_stack_can_be_split(opened):
    with opened(locked_pdf("secret"), pdf_passwords=["other", "secret"]) as stack:
        part = stack.extract([1])
    with opened(part) as read:
        assert read.pages[0].layer[0].text == "Confidential terms"


@pytest.mark.parametrize("depth", [1, 3, 20])
@pytest.mark.parametrize(("size", "is_scan"), [((595, 842), True), ((60, 85), False)])
def test_a_picture_within_forms_counts_at_its_size_on_the_page(opened, depth, size, is_scan):
    pdf = pdf_of(["Scanned with a free app"])
    inner = picture(pdf, Name.DCTDecode, JPEG)
    for _ in range(depth):
        entries = {"Subtype": Name.Form, "BBox": [0, 0, 900, 900], "Matrix": [1 / 900, 0, 0, 1 / 900, 0, 0]}
        resources = Dictionary(XObject=Dictionary(X=inner))
        inner = pdf.make_stream(b"900 0 0 900 0 0 cm /X Do", Resources=resources, **entries)
    draw(pdf.pages[0], inner, *size)
    with opened(saved(pdf)) as read:
        assert bool(read.pages[0].layer) != is_scan


@pytest.mark.parametrize("name", DAMAGED)
def test_a_picture_that_cannot_be_decoded_is_not_a_blank_page(opened, name):
    with opened(with_last_page(*DAMAGED[name])) as read, pytest.raises(UnreadableScan, match="page 1 "):
        _ = read.pages[0].is_blank


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_picture_is_not_taken_for_damaged(opened, name):
    with opened(with_last_page(*SOUND[name])) as read:
        assert read.pages[0].is_blank == name.startswith(("black", "white"))


def test_a_damaged_logo_does_not_spoil_a_page_of_text(opened):
    pdf = pdf_of(specimens.SENTENCES)
    draw(pdf.pages[0], picture(pdf, *DAMAGED["JPEG with no start"]), 120, 60)
    with opened(saved(pdf)) as read:
        assert not read.pages[0].is_blank


def test_the_layer_over_a_damaged_picture_is_indexed_but_not_trusted(opened):
    pdf = pdf_of(specimens.SENTENCES)
    draw(pdf.pages[0], picture(pdf, *DAMAGED["JPEG with no start"]), 400, 400)
    with opened(saved(pdf)) as read:
        problem, text = Text(Text.Settings(), Config()).analyze(read)
    assert (problem.key, text.value.splitlines()) == (PROBLEM, list(specimens.SENTENCES))


@pytest.mark.parametrize(("split", "status"), [(None, "review"), ({"drop_blank": True}, "failed")])
def test_a_scan_with_a_damaged_later_page_is_not_filed_by_its_other_words(office, split, status):
    rules = [{"when": {"words": "summons"}, "department": "legal"}, *FILE_ALL]
    office.configure(
        inbox={"path": "inbox", **({"split": split} if split else {})}, rules=rules, settings=only("text")
    )
    office.drop("a.pdf", with_last_page(*DAMAGED["JPEG with no start"], ["Cover letter"]))
    [row] = office.drain().values()
    assert row["status"] == status
    assert "page 2 of the PDF has a picture that cannot be decoded" in row["reason"]


def test_a_picture_past_the_limit_on_a_later_page_is_refused_before_filing(office):
    office.plain()
    office.drop("a.pdf", with_last_page(Name.FlateDecode, FLATE, ["One"], ["Two"], size=(20_000, 20_000)))
    row = office.drain()["a.pdf"]
    assert (row["status"], row["reason"]) == ("failed", "400 megapixels is over limits.megapixels (300)")
