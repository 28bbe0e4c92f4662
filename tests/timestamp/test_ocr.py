import os
import subprocess
import sys

import numpy as np
import pytest

from sortroom import ocr
from tests.timestamp.drawn import sheet

TEXTS = [(0.2, 0.2, "Fernhill Pumps"), (2.2, 0.2, "Invoice 1177"), (0.2, 0.7, "Payable within thirty days")]


@pytest.mark.parametrize("turns", range(4))
def test_reads_lines_in_reading_order_whichever_way_up(turns: int) -> None:
    image = np.ascontiguousarray(np.rot90(np.asarray(sheet(TEXTS, (3.5, 1.2)).convert("L")), turns))
    lines = ocr.read_lines(image)
    assert [line.text for line in lines] == [text for _, _, text in TEXTS]
    assert all(image[line.box.slices(image.shape)].min() < 100 for line in lines)


def test_an_empty_picture_has_no_lines() -> None:
    assert ocr.read_lines(np.full((1, 1, 3), 255, np.uint8)) == []


def test_an_alphabet_limits_what_is_read() -> None:
    image = np.asarray(sheet([(0.1, 0.1, "No. 4827")], (1.2, 0.4)))
    assert ocr.recognise(ocr.cut(image, ocr.Region(65, 28, 120, 30)), "2478").text == "4827"


def test_telemetry_is_off_before_onnxruntime_is_imported() -> None:
    code = """
import os, sys, numpy
sys.addaudithook(lambda event, a: event == "import" and a[0] == "onnxruntime"
    and print(os.environ.get("ORT_DISABLE_TELEMETRY")))
from sortroom import ocr
ocr.detect(numpy.zeros((32, 32), numpy.uint8), 32)
print("rapidocr" in sys.modules)
"""
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=environment)
    assert result.stdout.split() == ["1", "False"]
