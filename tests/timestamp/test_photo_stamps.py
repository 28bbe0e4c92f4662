from pathlib import Path

import pytest
from PIL import Image

from benchmarks.stamps.generated import stamped
from sortroom import specimens
from sortroom.findings import best
from sortroom_timestamp import PaperStamps, Timestamp
from tests.timestamp.drawn import findings, imprinted, overlaid, scene, sheet, values


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("2023/08/19 14:32:05", (0.8, 0.93)),
        ("2:32:05 PM  08-19-2023", (0.2, 0.04)),
        ("Sat 19 Aug 2023\n14:32:05", (0.85, 0.88)),
    ],
)
def test_reads_the_date_and_time_of_a_camera_stamp(text: str, place, tmp_path: Path) -> None:
    found = findings(overlaid(scene(), text, place), tmp_path)
    assert [(f.key, f.value) for f in found] == [("stamp_date", "2023-08-19"), ("stamp_time", "14:32:05")]
    box = found[0].box
    assert box and (box.x + box.width / 2, box.y + box.height / 2) == pytest.approx(place, abs=0.02)


@pytest.mark.parametrize(("text", "dots"), [("'98  7 14", False), ("14  7 '98", False), ("'98  7 14", True)])
def test_reads_a_film_imprint(text: str, dots: bool, tmp_path: Path) -> None:
    found = best(findings(imprinted(scene(), text, dots=dots), tmp_path), "stamp_date")
    assert found and (found.value, found.details["kind"]) == ("1998-07-14", "film")


@pytest.mark.parametrize("seed", range(200, 218))
def test_reads_stamps_in_many_spellings_fonts_and_colours(seed, tmp_path):
    image, moment, _ = stamped(scene(), seed)
    assert values(findings(image, tmp_path, order="MDY"), "stamp_date") == [f"{moment:%F}"]


def test_the_apostrophe_of_an_imprint_marks_the_year(tmp_path: Path) -> None:
    assert values(findings(imprinted(scene(), "'12  7 14"), tmp_path), "stamp_date") == ["2012-07-14"]


@pytest.mark.parametrize(("angle", "right", "low"), [(90, True, False), (180, False, False)])
def test_reads_a_print_that_lies_turned(angle: int, right: bool, low: bool, tmp_path: Path) -> None:
    found = best(findings(specimens.photo().rotate(angle, expand=True), tmp_path), "stamp_date")
    assert found and found.box and found.value == "2023-08-19"
    assert (found.box.x > 0.5, found.box.y > 0.5) == (right, low)


def test_reads_a_print_in_the_corner_of_the_scanner_glass(tmp_path: Path) -> None:
    glass = sheet([])
    glass.paste(specimens.photo().resize((885, 664)), (30, 40))
    found = findings(glass, tmp_path)
    assert values(found, "stamp_date") == ["2023-08-19"]
    assert values(found, "document_date") == []


def test_an_ambiguous_stamp_gives_both_readings(tmp_path: Path) -> None:
    found = findings(specimens.photo("03/04/2023"), tmp_path)
    assert values(found, "stamp_date") == []
    assert values(found, "date_candidate") == ["2023-03-04", "2023-04-03"]


@pytest.mark.parametrize(
    ("text", "place"), [("HX 12-03-19", (0.5, 0.6)), ("$12.05", (0.8, 0.93)), ("19 August 2023", (0.5, 0.5))]
)
def test_plates_prices_and_dates_in_the_scene_are_not_stamps(text: str, place, tmp_path: Path) -> None:
    assert findings(overlaid(scene(), text, place), tmp_path, order="DMY") == []


def test_credits_and_addresses_are_findings_of_their_own(tmp_path: Path) -> None:
    photo = overlaid(
        overlaid(scene(), "© 2019 Fernhill Studio", (0.8, 0.95)), "www.example.org", (0.15, 0.95)
    )
    assert {(f.key, f.details["kind"]) for f in findings(photo, tmp_path)} == {
        ("overlay_text", "credit"),
        ("overlay_text", "url"),
    }


@pytest.mark.parametrize("size", [(1, 1), (900, 2), (3, 700)])
@pytest.mark.parametrize("colour", ["white", "darkred"])
def test_a_sliver_of_a_picture_has_no_dates(size, colour: str, tmp_path: Path) -> None:
    for analyzer in (Timestamp, PaperStamps):
        assert {f.key for f in findings(Image.new("RGB", size, colour), tmp_path, analyzer)} <= {"date_doubt"}


def test_an_imprint_that_is_a_date_either_way_up_is_read_only_at_the_foot(tmp_path):
    picture = imprinted(scene(), "20 9 90")
    assert values(findings(picture, tmp_path), "stamp_date") == ["1990-09-20"]
    assert values(findings(picture.rotate(180), tmp_path), "stamp_date") in ([], ["1990-09-20"])
