import os
import subprocess
import sys

import numpy as np
import pytest

from sortroom import imaging
from tests.office import encoded
from tests.timestamp.drawn import sheet

TEXTS = [(0.2, 0.2, "Fernhill Pumps"), (2.2, 0.2, "Invoice 1177"), (0.2, 0.7, "Payable within thirty days")]


def lines_of(opened, page):
    with opened(encoded(page, dpi=(150, 150)), settings={"text": {"engine": "ppocr"}}) as scan:
        return scan.pages[0].lines


@pytest.mark.parametrize("turns", range(4))
def test_reads_lines_in_reading_order_whichever_way_up(opened, turns):
    lines = lines_of(opened, sheet(TEXTS, (3.5, 1.6)).rotate(90 * turns, expand=True))
    assert [line.text for line in lines] == [text for _, _, text in TEXTS]


@pytest.mark.parametrize("turns", [1, 3])
def test_a_line_along_the_margin_is_read_the_way_it_runs(opened, turns):
    page = sheet(TEXTS, (4, 2))
    page.paste(
        sheet([(0.1, 0.05, "Registered in Hull")], (1.6, 0.3)).rotate(90 * turns, expand=True), (530, 30)
    )
    assert [line.turns for line in lines_of(opened, page) if line.text == "Registered in Hull"] == [turns]


def test_an_empty_picture_has_no_lines():
    assert imaging.detect(np.full((1, 1, 3), 255, np.uint8), 2) == []


def test_an_alphabet_limits_what_is_read() -> None:
    image = np.asarray(sheet([(0.1, 0.1, "No. 4827")], (1.2, 0.4)))
    assert imaging.recognise(imaging.cut(image, imaging.Region(65, 28, 120, 30)), "2478").text == "4827"


def test_telemetry_is_off_before_onnxruntime_is_imported() -> None:
    code = """
import os, sys, numpy
sys.addaudithook(lambda event, a: event == "import" and a[0] == "onnxruntime"
    and print(os.environ.get("ORT_DISABLE_TELEMETRY")))
from sortroom import imaging
imaging.detect(numpy.zeros((32, 32), numpy.uint8), 32)
print("rapidocr" in sys.modules)
"""
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=environment)
    assert result.stdout.split() == ["1", "False"]
