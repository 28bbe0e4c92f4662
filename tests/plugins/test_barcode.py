import numpy as np
import pytest
import zxingcpp
from PIL import Image

from sortroom.config import Config
from sortroom.pages import open_scan
from sortroom_barcode import Barcodes, BarcodeSettings


@pytest.fixture
def read(tmp_path):
    def do(text, kind, **settings):
        code = zxingcpp.create_barcode(text, getattr(zxingcpp.BarcodeFormat, kind))
        page = Image.new("L", (1200, 600), 255)
        page.paste(Image.fromarray(np.array(zxingcpp.write_barcode_to_image(code, scale=3))), (100, 100))
        page.save(tmp_path / "label.png", dpi=(200, 200))
        with open_scan(tmp_path / "label.png") as scan:
            return [
                finding.value for finding in Barcodes(BarcodeSettings(**settings), Config()).analyze(scan)
            ]

    return do


def test_code_39_is_read_as_it_is_printed(read):
    labels = [f"HR{number:04}" for number in range(30)] + ["2024/HR", "A+B", "10%A", "-12345678"]
    assert [read(label, "Code39") for label in labels] == [[label] for label in labels]


def test_full_ascii_code_39_is_read_on_request(read):
    assert read("Case-7", "Code39Ext", full_ascii=True) == ["Case-7"]
    assert read("HR0008", "Code39", full_ascii=True) == ["HR0008"]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        *((kind, "Case 7/HR") for kind in ("Code93", "Code128", "Telepen", "Aztec", "DataMatrix", "PDF417")),
        *((kind, "12345678") for kind in ("ITF", "MicroQRCode", "RMQRCode")),
        ("QRCode", "BCD\n002\nZoë"),
        ("Codabar", "A1234B"),
        ("EAN13", "9783161484100"),
        ("EAN8", "96385074"),
        ("DataBarExp", "(01)00012345678905"),
    ],
)
def test_every_other_kind_is_read(read, kind, text):
    assert read(text, kind) == [text]
