import json
import zlib

import pytest
from PIL import Image

from sortroom import Box, Config, specimens
from sortroom_text import Text
from sortroom_timestamp import Timestamp
from tests.office import encoded
from tests.servers import program
from tests.timestamp.drawn import pdf, sheet

ROWS = [
    "Fernhill Pumps thanks you for the order",
    "Invoice 1177 is payable within thirty days",
    "The turbine leaves our warehouse on Monday",
    "Please return one signed copy to the office",
    "Yours faithfully with kind regards from Hull",
]
PLACED = [(0.4, 0.4 + 0.5 * number, row) for number, row in enumerate(ROWS)]
INCHES = (5, 3.2)
PAGE = sheet(PLACED, INCHES)


def scanned(*pages):
    return encoded(pages[0], "TIFF", save_all=True, append_images=pages[1:], dpi=(150, 150))


@pytest.fixture(params=["tesseract", "ppocr"])
def settings(request):
    if request.param == "tesseract":
        program("tesseract")
    return {"text": {"engine": request.param}}


@pytest.mark.parametrize("degrees", [0, 90, 180, 270, 7])
def test_words_lie_where_they_are_printed_whichever_way_up(opened, settings, degrees):
    lying = PAGE.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    with opened(scanned(lying), settings=settings) as scan:
        page = scan.pages[0]
        assert str(page.text).splitlines() == [line.text for line in page.lines] == ROWS
        assert {line.turns for line in page.lines} == {degrees // 90}
        words, unexplained = page.text.words(), page.grey().copy()
        assert [word.text for word in words] == " ".join(ROWS).split()
        for word in words:
            assert 0.5 < word.confidence <= 1
            assert page.grey()[word.box.slices(unexplained.shape)].min() < 128
            unexplained[word.box.slices(unexplained.shape)] = 255
        assert (unexplained < 128).sum() < 0.03 * (page.grey() < 128).sum()
        assert sum(word.box.width * word.box.height for word in words) < 0.35


def test_a_text_layer_gives_words_in_the_same_way_and_needs_no_storing(opened):
    with opened(pdf(PLACED)) as scan:
        text = scan.pages[0].text
        assert str(text).splitlines() == ROWS
        (word,) = text.words(Box(0.11, 0.06, 0.05, 0.02))
        assert (word.text, word.confidence) == ("1177", 1)
        assert scan.remembered() == {}


@pytest.mark.parametrize("edge", [0.3, 0.39, 0.47])  # through a line, between two, and through the next
def test_a_part_is_read_alone_and_the_rest_joins_it_with_no_word_lost_or_doubled(opened, settings, edge):
    head = Box(0, 0, 1, edge)
    with opened(scanned(PAGE), settings=settings) as scan:
        assert [line.text for line in scan.pages[0].text.lines(head)][:2] == ROWS[:2]
        stored = scan.remembered()
    assert b"faithfully" not in zlib.decompress(stored[1])
    with opened(scanned(PAGE), settings=settings) as scan:
        scan.recall(stored)
        assert [word.text for word in scan.pages[0].text.words(Box(0, 0.1, 0.2, 0.1))] == ["Fernhill"]
        assert scan.remembered() == {}
        assert str(scan.pages[0].text).splitlines() == ROWS
        assert scan.remembered().keys() == {1}


def test_what_is_recalled_is_not_read_again(opened, settings):
    pages = [PAGE.rotate(90, expand=True), Image.new("RGB", PAGE.size, "white"), PAGE, PAGE, PAGE]
    config = Config(settings=settings)
    analyzer = Text(Text.settings_in(config), config)
    with opened(scanned(*pages), settings=settings) as scan:
        found, words = list(analyzer.analyze(scan)), [page.text.words() for page in scan.pages[::2]]
    stored = scan.remembered()
    assert [bool(finding.value) for finding in found] == [True, False, True, True, True]
    assert stored.keys() == {1, 2, 3, 4, 5}

    # No engine could find these words on empty pages.
    with opened(scanned(*(Image.new("L", page.size, 255) for page in pages)), settings=settings) as scan:
        scan.recall(stored)
        assert list(analyzer.analyze(scan)) == found
        assert [page.text.words() for page in scan.pages[::2]] == words
        assert scan.remembered() == {}


def test_the_lines_read_for_a_date_are_not_read_again(opened):
    analyzer, letter = Timestamp(Timestamp.Settings(), Config()), scanned(specimens.letter(None))
    with opened(letter) as scan:
        found = list(analyzer.analyze(scan))
        notes = zlib.decompress(scan.remembered()[1])
    assert found[0].value == "2024-03-14"
    with opened(letter) as scan:
        scan.recall({1: zlib.compress(notes.replace(b"2024", b"2019"))})
        assert next(iter(analyzer.analyze(scan))).value == "2019-03-14"
        assert scan.remembered() == {}


def test_the_words_of_another_engine_are_passed_over_but_the_way_up_is_kept(opened):
    program("tesseract")
    with opened(scanned(PAGE.rotate(180)), settings={"text": {"engine": "ppocr"}}) as scan:
        assert "turbine" in str(scan.pages[0].text)
    stored = scan.remembered()
    with opened(scanned(Image.new("L", PAGE.size, 255)), settings={"text": {"engine": "tesseract"}}) as scan:
        scan.recall(stored)
        assert (str(scan.pages[0].text), scan.pages[0].upright.orientation.turns) == ("", 2)


@pytest.mark.parametrize(
    "stored",
    [
        b"",
        b"not packed",
        zlib.compress(b"\xff{"),
        zlib.compress(json.dumps({"version": 0, "orientation": {"turns": 2}}).encode()),
        zlib.compress(json.dumps({"version": 1, "orientation": {"turns": "two"}}).encode()),
    ],
)
def test_what_is_damaged_or_of_another_version_is_worked_out_again(opened, stored):
    with opened(scanned(PAGE)) as scan:
        scan.recall({1: stored, 9: stored})
        assert str(scan.pages[0].text).splitlines() == ROWS
        assert scan.remembered().keys() == {1}
