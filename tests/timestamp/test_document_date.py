import io
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image

from sortroom import specimens
from sortroom.findings import best
from tests.timestamp.drawn import Placed, findings, letter, pdf, sheet, values, write

PROSE = "we write to let you know that the goods which you asked for will be with you soon"
BODY = [(1, 5 + 0.2 * line, PROSE) for line in range(4)]
DECOYS: dict[str, Placed] = {
    "birth": [(1, 1.2, "Date of birth: 17 May 1971")],
    "due": [(5, 1.2, "Due date:"), (6.5, 1.2, "17 May 2024")],
    "delivery": [(5, 1.2, "Lieferdatum"), (5, 1.4, "17.05.2024")],
    "revision": [(6, 0.9, "Rev. 05/17/2019")],
    "fax": [(0.5, 0.3, "05/17/2024"), (1.9, 0.3, "09:41"), (3.2, 0.3, "FAX 555 010 0199"), (7, 0.3, "P.01")],
    "body": [(1, 4.8, "as was agreed between both of us at the meeting of 17 May 2024, and so")],
    "last line": [(1, 5.8, "17 May 2024.")],
    "table": [(1, 3.5, "Date"), (1, 3.7, "17.05.2024"), (1, 3.9, "18.05.2024"), (1, 4.1, "19.05.2024")],
}
MEDIA = pytest.mark.parametrize("make", [pdf, sheet])


@MEDIA
@pytest.mark.parametrize("decoy", DECOYS)
def test_other_dates_do_not_beat_the_dateline(make, decoy: str, tmp_path: Path) -> None:
    found = findings(make([*DECOYS[decoy], (5.5, 2.8, "14 March 2024"), *BODY]), tmp_path)
    assert values(found, "document_date") == ["2024-03-14"]


@MEDIA
@pytest.mark.parametrize("decoy", DECOYS)
def test_other_dates_are_not_taken_when_there_is_no_dateline(make, decoy: str, tmp_path: Path) -> None:
    found = findings(make([*DECOYS[decoy], *BODY]), tmp_path)
    assert values(found, "document_date") == []
    assert values(found, "date_doubt")


@MEDIA
def test_an_invoice_is_dated_by_its_label_and_ordered_by_its_other_dates(make, tmp_path: Path) -> None:
    rows = [("Invoice no.", "2024-0117"), ("Order date", "02/27/2024"), ("Invoice date", "03/04/2024")]
    table = [
        (x, 2 + 0.22 * n, text) for n, row in enumerate(rows) for x, text in zip((5, 6.6), row, strict=True)
    ]
    found = findings(make([(1, 1, "Fernhill Pumps"), *table, *BODY]), tmp_path, order="DMY")
    assert values(found, "document_date") == ["2024-03-04"]
    assert values(found, "date_candidate") == ["2024-02-27"]


@MEDIA
def test_an_ambiguous_date_keeps_both_readings_and_says_why(make, tmp_path: Path) -> None:
    found = findings(make([(5.5, 2.8, "Date: 03/04/2024"), *BODY]), tmp_path)
    assert values(found, "document_date") == []
    assert values(found, "date_candidate") == ["2024-03-04", "2024-04-03"]
    assert "date_order" in values(found, "date_doubt")[0]


@MEDIA
@pytest.mark.parametrize("dateline", ["Bremen, den 14. Mai 2024", "Sevilla, a 14 de mayo de 2024"])
def test_a_dateline_may_start_with_a_place(make, dateline: str, tmp_path: Path) -> None:
    assert values(findings(make([(5, 2.8, dateline), *BODY]), tmp_path), "document_date") == ["2024-05-14"]


def test_a_date_far_in_the_future_is_not_when_a_letter_was_written(tmp_path: Path) -> None:
    found = findings(pdf([(5.5, 2.8, "14 March 2094"), *BODY]), tmp_path)
    assert values(found, "document_date") == []
    assert "future" in values(found, "date_doubt")[0]


@pytest.mark.parametrize(("turns", "middle"), [(1, (0.26, 0.26)), (2, (0.26, 0.74)), (3, (0.74, 0.74))])
def test_a_turned_letter_is_dated_where_the_date_lies(
    turns: int, middle: tuple[float, float], tmp_path: Path
) -> None:
    found = best(
        findings(letter().rotate(90 * turns, expand=True), tmp_path),
        "document_date",
    )
    assert found and found.box and (found.value, found.page) == ("2024-03-14", 1)
    assert (found.box.x + found.box.width / 2, found.box.y + found.box.height / 2) == pytest.approx(
        middle, abs=0.03
    )


@pytest.mark.parametrize("rotate", [90, 180, 270])
def test_labels_in_the_layer_of_a_turned_pdf_still_count(rotate: int, tmp_path: Path) -> None:
    found = findings(pdf([*DECOYS["due"], (5.5, 2.8, "14 March 2024"), *BODY], rotate), tmp_path)
    assert values(found, "document_date") == ["2024-03-14"]
    assert found[1].details["remark"] == "a due date"


def test_a_till_receipt_is_dated_at_its_foot(tmp_path: Path) -> None:
    items = [
        (0.2, 0.4 + 0.25 * n, text) for n, text in enumerate(["MOSSBANK STORES", "Tea 2.40", "TOTAL 2.40"])
    ]
    receipt = sheet([*items, (0.2, 5.2, "Till 4  21.08.19 13:28")], inches=(3.1, 6))
    assert values(findings(receipt, tmp_path), "document_date") == ["2019-08-21"]


def test_the_pixels_of_a_receipt_overrule_a_misread_text_layer(tmp_path: Path) -> None:
    lines = [(0.2, 0.5 + 0.3 * row, "Loose leaf tea and oat cakes 2.40") for row in range(8)]
    printed, misread = [(0.2, 4, "19.02.2019 18:54")], [(0.2, 4, "13.02.2015 18:54")]
    receipt = pdfium.PdfDocument(pdf(lines, unseen=misread, width=226))
    picture = pdfium.PdfImage.new(receipt)
    picture.set_bitmap(pdfium.PdfDocument(pdf(printed + lines, width=226))[0].render(scale=3))
    picture.set_matrix(pdfium.PdfMatrix().scale(226, 842))
    (page := receipt[0]).insert_obj(picture)
    page.gen_content()
    receipt.save(file := io.BytesIO())
    assert values(findings(file.getvalue(), tmp_path), "document_date") == ["2019-02-19"]


def test_a_blank_first_page_is_passed_over(tmp_path: Path) -> None:
    sheet([]).save(file := io.BytesIO(), "TIFF", append_images=[specimens.letter(None)], dpi=(150, 150))
    found = best(findings(file.getvalue(), tmp_path), "document_date")
    assert found and (found.value, found.page) == ("2024-03-14", 2)


def test_a_letter_photographed_on_a_desk_has_a_date_and_no_stamp(tmp_path: Path) -> None:
    grain = np.random.default_rng(0).normal((95, 65, 40), 6, (2300, 2000, 3))
    desk = Image.fromarray(grain.astype(np.uint8))
    desk.paste(write(letter(), [(1, 11, "Rev. 17/05/2019")]), (380, 400))
    found = findings(desk, tmp_path)
    assert values(found, "document_date") == ["2024-03-14"]
    assert values(found, "stamp_date") == []
