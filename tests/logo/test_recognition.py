import json

import numpy as np
import pytest
from PIL import Image, ImageDraw

from benchmarks.logo.office import Office
from benchmarks.logo.stationery import (
    WEAR,
    company,
    faxed,
    letter,
    lettered_mark,
    plain_mark,
    printed,
    turned,
)
from sortroom.findings import best
from sortroom.pages import open_scan
from sortroom.specimens import logo
from sortroom_logo.samples.gallery import EXHAUSTIVE_UP_TO

ALDER, BIRCH, OWN, STRANGER = map(logo, ("Alder Bank", "Birch Freight", "Example Works", "Cedar Clinic"))
BLANK = Image.new("RGB", letter(None).size, "white")


def doubts(office: Office, document: Image.Image | list[Image.Image]) -> dict[str, str]:
    """The reason for each suggested sender, of a document that must not be filed."""
    findings = office.findings(document)
    assert best(findings, "sender") is None
    return {f.value: f.details["reason"] for f in findings if f.key == "sender_suggestion"}


@pytest.mark.parametrize("wear", WEAR)
def test_colour_artwork_is_recognised_on_a_worn_page(taught, wear):
    assert taught.sender(WEAR[wear](letter(ALDER), 1)) == "Alder Bank"


@pytest.mark.parametrize("seed", [0, 2])
def test_a_page_may_lie_on_either_side(taught, seed):
    assert taught.sender(turned(letter(BIRCH), seed)) == "Birch Freight"


@pytest.mark.parametrize(("panel", "ink"), [("lightblue", "black"), ("navy", "white")])
def test_a_logo_is_recognised_and_learnt_on_a_coloured_band(office, panel, ink):
    page = letter(None)
    ImageDraw.Draw(page).rectangle((60, 20, 1180, 220), fill=panel)
    page = printed(page, lettered_mark("Harbour", ink=ink), (0.8, 0.5))
    office.drop({"Harbour": lettered_mark("Harbour", ink="darkred")})
    assert office.sender(page) == "Harbour"
    assert office.learn("Harbour again", page).matches == "Harbour"


def test_the_finding_holds_its_evidence(taught):
    findings = taught.findings(letter(ALDER))
    sender, mark = best(findings, "sender"), best(findings, "logo")
    assert (sender.box.x, sender.box.y) == pytest.approx((0.8 / 8.27, 0.3 / 11.69), abs=0.005)
    assert json.loads(json.dumps(sender.details))["sample"] == "post/Alder Bank/0.png"
    assert (mark.value, mark.box, mark.page) == ("Alder Bank", sender.box, 1)
    assert 0 < sum(len(f.data) for f in findings) < 6000


def test_a_recognised_logo_names_its_sample_and_says_whether_it_heads_the_page(taught):
    findings = taught.findings(printed(letter(BIRCH), ALDER, (5, 10.5), 0.9))
    marks = {f.value: f.details for f in findings if f.key == "logo"}
    assert marks["Birch Freight"] == {"own": False, "sample": "post/Birch Freight/0.png", "letterhead": True}
    assert marks["Alder Bank"] == {"own": False, "sample": "post/Alder Bank/0.png", "letterhead": False}


def test_a_stranger_is_not_filed_but_its_logo_is_reported(taught):
    findings = taught.findings(letter(STRANGER))
    assert best(findings, "sender") is None
    assert best(findings, "logo").box.bottom < 0.12


@pytest.mark.parametrize("page", [BLANK, Image.new("L", (900, 900)), Image.new("L", (1, 1))])
def test_a_page_without_print_has_no_findings(taught, page):
    assert taught.findings(page) == []


@pytest.mark.parametrize(
    ("known", "other", "frame"),
    [
        ("First National Bank", "First Regional Bank", "none"),
        ("Harbour Insurance", "Birch\nInsurance\nGroup", "none"),
        ("NORTH STAR", "NORTH STAR BANK", "none"),
        ("", "i", "ring"),
        ("JB", "JK", "disc"),
        ("AB", "KT", "ring"),
    ],
)
def test_shared_words_or_a_shared_frame_are_not_a_match(office, known, other, frame):
    office.drop({"known": lettered_mark(known, frame)})
    assert office.sender(letter(lettered_mark(known, frame))) == "known"
    assert office.sender(letter(lettered_mark(other, frame))) is None


def test_an_ornate_frame_with_another_initial_is_not_a_match(office):
    def rosette(initial: str) -> Image.Image:
        mark = Image.new("RGBA", (600, 600))
        draw = ImageDraw.Draw(mark)
        for angle in np.linspace(0, 2 * np.pi, 9, endpoint=False):
            draw.circle(
                (300 + 195 * np.cos(angle), 300 + 195 * np.sin(angle)), 100, outline="black", width=10
            )
        draw.text((300, 300), initial, "black", anchor="mm", font_size=150, stroke_width=4)
        return mark

    office.drop({"S": rosette("S")})
    assert [office.sender(letter(rosette(initial))) for initial in "SN"] == ["S", None]


def test_plain_marks_are_told_apart(office):
    office.drop({name: plain_mark(name) for name in ("triangle", "cross")})
    assert office.sender(letter(plain_mark("triangle"), 0.7)) == "triangle"
    assert office.sender(letter(plain_mark("cross"), 0.7).rotate(180)) == "cross"
    assert office.sender(letter(plain_mark("hourglass"))) is None


def test_a_symmetric_mark_in_the_footer_is_not_an_upside_down_letterhead(office):
    office.drop({"cross": plain_mark("cross")})
    assert "footer" in doubts(office, printed(letter(None), plain_mark("cross"), (6, 10.4), 0.7))["cross"]


@pytest.mark.parametrize("angle", [0, 180])
def test_a_logo_in_the_footer_is_only_a_suggestion(taught, angle):
    page = printed(letter(STRANGER), ALDER, (5, 10.5), 0.9).rotate(angle)
    assert "footer" in doubts(taught, page)["Alder Bank"]


def test_a_footer_does_not_unseat_the_letterhead(taught):
    assert taught.sender(printed(letter(BIRCH), ALDER, (5, 10.5), 0.9)) == "Birch Freight"


def test_two_taught_letterheads_go_to_review(taught):
    assert doubts(taught, printed(letter(BIRCH), ALDER, (5, 0.4))).keys() == {"Alder Bank", "Birch Freight"}


def test_a_logo_beside_an_untaught_letterhead_is_only_a_suggestion(taught):
    page = printed(letter(STRANGER), ALDER, (5.5, 0.4), 0.9)
    assert "another letterhead" in doubts(taught, page)["Alder Bank"]


def test_the_own_logo_is_neither_a_sender_nor_a_rival(taught):
    assert doubts(taught, letter(OWN)) == {}
    assert taught.sender(printed(letter(OWN), ALDER, (5, 0.4))) == "Alder Bank"


def test_the_first_page_that_is_not_blank_decides(taught):
    found = best(taught.findings([BLANK, letter(ALDER), letter(BIRCH)]), "sender")
    assert (found.value, found.page) == ("Alder Bank", 2)


@pytest.mark.parametrize("angle", [0, 180])
def test_another_taught_letterhead_on_any_later_page_is_a_second_sender(taught, angle):
    pages = [letter(ALDER), *[letter(None), BLANK] * 3, letter(ALDER), letter(BIRCH).rotate(angle)]
    first, second = (f for f in taught.findings([*pages, letter(BIRCH)]) if f.key == "sender")
    assert (first.value, first.page, second.value, second.page) == ("Alder Bank", 1, "Birch Freight", 9)
    assert second.confidence < first.confidence
    assert second.details["department"] == "post" and (second.box.y > 0.5) == bool(angle)


def test_later_pages_with_the_own_logo_a_stranger_or_a_footer_name_no_second_sender(taught):
    footer = printed(letter(None), BIRCH, (5, 10.5), 0.9)
    findings = taught.findings([letter(ALDER), letter(OWN), letter(STRANGER), footer])
    assert [f.value for f in findings if f.key == "sender"] == ["Alder Bank"]


def test_later_pages_are_not_decoded_where_no_other_sender_is_taught(office, tmp_path):
    office.drop({"Alder Bank": ALDER})
    office.drop({"Example Works": OWN}, "_own")
    letter(ALDER).save(tmp_path / "two.tif", save_all=True, append_images=[letter(BIRCH)], dpi=(150, 150))
    taken_up = []
    with open_scan(tmp_path / "two.tif") as scan:
        scan.on_page = taken_up.append
        assert best(office.analyzer.analyze(scan), "sender").value == "Alder Bank"
    assert taken_up == []


def test_a_logo_on_an_enclosure_is_only_a_suggestion(taught):
    assert "page 2" in doubts(taught, [letter(None), letter(ALDER)])["Alder Bank"]


def test_colour_tells_twins_apart_and_without_it_they_go_to_review(office):
    twins = {ink: logo("Twin Mills", ink=ink) for ink in ("darkred", "navy")}
    office.drop(twins)
    for ink, mark in twins.items():
        assert office.sender(WEAR["photographed"](letter(mark), 0)) == ink
    assert doubts(office, faxed(letter(twins["navy"]))).keys() == twins.keys()


def test_a_known_shape_in_another_colour_is_only_a_suggestion(office):
    office.drop({"red": logo("Twin Mills", ink="darkred")})
    assert "colour" in doubts(office, letter(logo("Twin Mills", ink="green")))["red"]


def test_a_light_colour_may_drop_out_on_a_fax(office):
    mark = lettered_mark("SUNDIAL").crop((-260, -50, 700, 170))
    ImageDraw.Draw(mark).ellipse((0, 0, 210, 210), fill="gold")
    office.drop({"Sundial": mark})
    assert office.sender(faxed(letter(mark, 1.3))) == "Sundial"


def test_a_sender_is_found_among_more_than_are_compared_one_by_one(office):
    office.drop({company(number): logo(company(number), height=80) for number in range(45)})
    points = [len(entry.rendition.keypoints.frames) for entry in office.analyzer._method.gallery.entries]
    assert np.sum(points) > EXHAUSTIVE_UP_TO
    assert office.sender(WEAR["skewed"](letter(logo(company(17))), 0)) == company(17)
    assert office.sender(letter(STRANGER)) is None
