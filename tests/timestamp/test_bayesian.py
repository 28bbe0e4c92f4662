import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from pydantic import ValidationError

from benchmarks.stamps.measures import character_errors, match_boxes
from sortroom import specimens
from sortroom.config import Config
from sortroom.errors import ConfigError
from sortroom.findings import Box
from sortroom.pages import open_scan
from sortroom_timestamp import Timestamp, TimestampSettings
from sortroom_timestamp.bayes.prior import Prior
from sortroom_timestamp.bayes.pyramid import features
from sortroom_timestamp.bayes.saliency import log_saliency, rarity
from sortroom_timestamp.bayes.segmentation import binarise, text_boxes
from sortroom_timestamp.command import learn_stamps
from tests.timestamp.drawn import findings, overlaid, values


def learn(folder: Path, *arguments: object):
    return CliRunner().invoke(learn_stamps, list(map(str, arguments)), obj=lambda: Config(root=folder))


@pytest.mark.parametrize(("period", "scale"), [(4, 0), (8, 1), (16, 2), (32, 3)])
@pytest.mark.parametrize("orientation", [0, 2, 3])
def test_stripes_excite_the_band_of_their_scale_and_direction(
    period: int, scale: int, orientation: int
) -> None:
    y, x = np.mgrid[:128, :128]
    angle = np.pi * orientation / 6
    image = np.zeros((128, 128, 3), np.uint8)
    image[..., 1] = 128 + 100 * np.sin(2 * np.pi * (x * np.cos(angle) + y * np.sin(angle)) / period)
    bands = features(image)
    assert bands.shape == (72, 128, 128)
    assert np.unravel_index(bands[:, 64, 64].argmax(), (3, 4, 6)) == (1, scale, orientation)


def test_rarity_is_half_the_squared_mahalanobis_distance() -> None:
    noise = np.random.default_rng(0).integers(0, 256, (128, 128, 3), np.uint8)
    assert rarity(noise).mean() == pytest.approx(72 / 2, rel=0.05)


def test_saliency_weighs_the_picture_against_the_prior_by_gamma() -> None:
    half_everywhere = Prior(np.ones((40, 40), int), stamps=2)
    saliency = log_saliency(np.full((8, 8), 100, np.float32), half_everywhere)
    assert saliency == pytest.approx(0.05 * 100 + 0.95 * np.log(0.5), abs=1e-3)


def test_only_colours_that_lie_in_the_most_salient_pixels_are_kept() -> None:
    image, saliency = np.zeros((100, 100, 3), np.uint8), np.zeros((100, 100), np.float32)
    saliency[40:50, 10:39], saliency[43:47, 12:36] = 1, 2
    image[44:46, 14:34], image[40:42, 14:34] = (255, 160, 0), (0, 0, 255)
    assert np.array_equal(binarise(image, saliency), image[..., 0] == 255)


def test_characters_merge_into_a_line_and_blobs_are_dropped() -> None:
    foreground = np.zeros((100, 200), bool)
    foreground[10:30, 10:30] = True
    for left in range(100, 180, 10):
        foreground[80:90, left : left + 6] = True
    assert text_boxes(foreground) == [pytest.approx((0.5, 0.8, 0.38, 0.1), abs=0.035)]


@pytest.mark.skipif(not shutil.which("tesseract"), reason="the Bayesian method reads with Tesseract")
def test_the_bayesian_method_reads_a_stamp(tmp_path: Path) -> None:
    found = findings(specimens.photo("2023/08/19"), tmp_path, method="bayesian")
    assert values(found, "stamp_date") == ["2023-08-19"]


def test_the_bayesian_method_names_what_it_lacks(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ConfigError, match="Tesseract"):
        findings(specimens.photo("2023/08/19"), tmp_path, method="bayesian")


def test_the_figures_show_the_stamp(tmp_path: Path) -> None:
    specimens.photo("2023/08/19").save(tmp_path / "photo.png")
    with open_scan(tmp_path / "photo.png") as scan:
        figures = Timestamp(TimestampSettings(), Config()).draw(scan)
    marks = (
        (figures["saliency"] == (255, 255, 0)).all(2),
        figures["binary"] == 0,
        (figures["boxes"] == (255, 0, 0)).all(2),
    )
    for mark in marks:
        assert mark[400:, 480:].sum() > mark.sum() / 2


def test_a_learned_prior_admits_stamps_in_an_unusual_place(tmp_path: Path) -> None:
    photo = overlaid(specimens.photo(""), "2023/08/19 14:32", (0.5, 0.6))
    photo.save(tmp_path / "photo.png")
    assert findings(photo, tmp_path) == []
    assert json.loads(learn(tmp_path, tmp_path / "photo.png", "--json").output)["stamps"] == 1
    assert values(findings(photo, tmp_path, prior="stamp-prior.json"), "stamp_date") == ["2023-08-19"]


def test_a_prior_is_learned_from_marked_boxes(tmp_path: Path) -> None:
    (tmp_path / "boxes.csv").write_text('file,box\na,"0.5,0.5,0.25,0.25"\nb,0 0 0.25 0.25\nc,\n')
    assert "prior:" in learn(tmp_path, "--boxes", tmp_path / "boxes.csv").output
    prior = Prior.load(tmp_path / "stamp-prior.json")
    assert (prior.share_at(Box(0.55, 0.55, 0.1, 0.1)), prior.share_at(Box(0.8, 0.1, 0.1, 0.1))) == (0.5, 0)


def test_a_box_in_pixels_is_refused_with_its_line(tmp_path: Path) -> None:
    (tmp_path / "boxes.csv").write_text("box\n300 200 80 20\n")
    assert "line 2" in str(learn(tmp_path, "--boxes", tmp_path / "boxes.csv").exception)


def test_bad_settings_say_what_to_do(tmp_path: Path) -> None:
    with pytest.raises(ConfigError, match="learn-stamps"):
        findings(specimens.photo(), tmp_path, prior="missing.json")
    with pytest.raises(ValidationError, match="language code"):
        TimestampSettings(languages=("english",))


def test_the_measures_follow_wolf_and_jolion() -> None:
    truth = Box(0.1, 0.1, 0.4, 0.1)
    assert match_boxes(truth, [truth]) == (1, 1)
    assert match_boxes(truth, [Box(0.1, 0.1, 0.2, 0.1), Box(0.3, 0.1, 0.2, 0.1)]) == (0.8, 1.6)
    assert match_boxes(truth, [Box(0.1, 0.1, 0.3, 0.1)]) == match_boxes(truth, [Box(0, 0, 1, 1)]) == (0, 0)
    assert character_errors("'98 7 14", "98714.") == (2, 6)


def test_listing_the_plugin_imports_no_image_library() -> None:
    code = "import sys, sortroom_timestamp as t; t.sortroom_commands(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"numpy", "cv2", "PIL", "babel"}.isdisjoint(loaded.split())
