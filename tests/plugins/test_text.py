import io

import cv2
import numpy as np
import pytest
from PIL import Image

from sortroom import specimens, testing
from sortroom.errors import ConfigError
from sortroom_text import Text
from tests.office import encoded, only
from tests.pages.files import text_pdf
from tests.servers import program

BODY = "The turbine is ready for inspection."


@pytest.fixture
def read(tmp_path):
    def texts(content, **settings):
        if settings.get("engine") == "tesseract":
            program("tesseract")
        (tmp_path / "scan").write_bytes(content)
        return [finding.value for finding in testing.analyze(Text, tmp_path / "scan", settings=settings)]

    return texts


@pytest.mark.parametrize(
    ("engine", "degrees"), [*(("tesseract", d) for d in (0, 90, 180, 270)), ("ppocr", 0), ("ppocr", 180)]
)
def test_each_engine_reads_a_page_whichever_way_up(read, engine, degrees):
    page = specimens.letter(None, body=BODY).rotate(degrees, expand=True)
    assert BODY in read(encoded(page), engine=engine)[0]


def test_tightly_set_words_stay_apart(read):
    text = read(encoded(specimens.letter("Halcyon Energy", body=BODY, seed=1)), engine="tesseract")[0]
    assert all(phrase in " ".join(text.split()) for phrase in ("14 March 2024", "Thank you for your order"))


def test_print_on_a_speckled_ground_is_not_passed_over_as_a_picture(read):
    pixels = np.array(specimens.letter(None, body=BODY, dpi=200).convert("L"))[400:1400]
    clear = cv2.erode(pixels, np.ones((25, 25), np.uint8)) < 128  # as a copier leaves it around letters
    pixels[(np.random.default_rng(0).random(pixels.shape) < 0.2) & ~clear] = 0
    text = read(encoded(Image.fromarray(pixels), dpi=(200, 200)), engine="tesseract")[0]
    assert "turbine" in text


def test_a_page_with_only_a_label_over_its_scan_is_read_from_pixels(read):
    over = specimens.letter(None, body=BODY)
    first, second = read(text_pdf(["Scanned with a free app"], specimens.SENTENCES, over=over))
    assert BODY in first
    assert second.splitlines()[: len(specimens.SENTENCES)] == list(specimens.SENTENCES)
    assert BODY in second  # the layer does not cover it


def test_tesseract_carries_nothing_from_one_page_to_the_next_and_prints_nothing(read, capfd):
    page = encoded(specimens.letter(None, body=BODY))
    before = read(page, engine="tesseract")
    for other in (specimens.photo(), specimens.letter("Halcyon Energy", seed=3), Image.new("L", (1, 900))):
        assert "turbine" not in read(encoded(other), engine="tesseract")[0]
    assert read(page, engine="tesseract") == before
    assert capfd.readouterr() == ("", "")


def test_a_language_that_is_not_installed_is_named(read):
    with pytest.raises(ConfigError, match=r"Tesseract has .*eng.*, but no `klingon`"):
        read(b"", engine="tesseract", languages="eng, klingon")


def test_without_tesseract_the_text_is_still_read(office):
    office.configure(settings=only("text"))
    office.environment["PATH"] = str(office.root)
    office.drop("a.png", encoded(specimens.letter(None, body=BODY)))
    assert BODY in office.drain()["a.png"]["text"]


def test_a_damaged_page_costs_only_its_own_text_and_no_rule_trusts_the_rest(office):
    office.configure(settings=only("text"), rules=[{"when": {"words": "turbine"}, "department": "works"}])
    page = specimens.letter(None, body=BODY).convert("L")
    content = bytearray(
        encoded(page, "TIFF", save_all=True, append_images=[page] * 2, compression="tiff_lzw")
    )
    with Image.open(io.BytesIO(content)) as image:
        image.seek(1)
        start = image.tag_v2[273][0]  # StripOffsets
    content[start : start + 64] = b"\xff" * 64
    office.drop("a.tif", content)

    row = office.drain()["a.tif"]

    assert [BODY in text for text in row["text"].split("\f")] == [True, False, True]
    assert (row["status"], "page 2" in row["reason"]) == ("review", True)


def test_what_was_read_before_filing_is_not_read_again_after_it_or_by_reanalyze(office):
    office.configure(settings={**only("text"), "text": {"engine": "ppocr"}})
    office.plugin("reader", READER)
    office.drop("a.png", encoded(specimens.letter(None, body=BODY)))

    assert BODY in office.drain()["a.png"]["text"]
    assert office.json("reanalyze", "--analyzer", "text")[0]["ran"] == ["text"]
    assert BODY in office.rows()[0]["text"]
    assert (office.root / "readings").read_text() == "read "

    office.run("retry", 1)
    assert (office.root / "readings").read_text() == "read read "


READER = """
from sortroom import Analyzer, Finding, hookimpl
from sortroom.engines.ppocr import PpOcr as engine

read = engine.read

def counted(*arguments):
    with open("readings", "a") as file:
        file.write("read ")
    return read(*arguments)

engine.read = counted

class Reader(Analyzer):
    name, before_filing = "reader", True
    def analyze(self, scan):
        yield Finding("reader", len(scan.pages[0].text.words()))

@hookimpl
def sortroom_analyzers():
    return [Reader]
"""
