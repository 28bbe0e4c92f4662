import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw

from benchmarks.logo.office import Office
from benchmarks.logo.stationery import faxed, letter, printed
from sortroom.errors import SortroomError
from sortroom.findings import Box
from sortroom.specimens import logo

ALDER, BIRCH = logo("Alder Bank"), logo("Birch Freight")


def cluttered(page: Image.Image) -> Image.Image:
    """With a bar code and a matrix code in the head, punch holes and a signature."""
    chance = np.random.default_rng(0)
    bars = Image.fromarray(chance.random((1, 95)) > 0.5).resize((380, 110), Image.Resampling.NEAREST)
    matrix = Image.fromarray(chance.random((29, 29)) > 0.5).resize((290, 290), Image.Resampling.NEAREST)
    page = printed(printed(page, bars, (3.6, 0.4), 1.3), matrix, (6.7, 0.4), 1.1)
    draw = ImageDraw.Draw(page)
    for top in (500, 980):
        draw.circle((60, top), 19, fill="black")
    draw.line([(150 + 12 * i, 1250 + chance.integers(-60, 60)) for i in range(30)], "black", 4, "curve")
    return page


def test_the_logo_is_found_among_codes_holes_and_a_signature(office):
    box = office.learn("Alder", cluttered(letter(ALDER, 0.9))).box
    assert box.right < 0.35
    assert box.bottom < 0.1
    assert office.sender(faxed(letter(ALDER, seed=1))) == "Alder"


def test_a_page_without_a_logo_is_refused(office):
    with pytest.raises(SortroomError, match="no logo was found"):
        office.learn("Nobody", cluttered(letter(None)))


@pytest.mark.parametrize("angle", [90, 180])
def test_a_sample_from_a_turned_page_is_set_upright(office, angle):
    office.learn("Alder", letter(ALDER).rotate(angle, expand=True))
    assert office.sender(letter(ALDER, seed=1)) == "Alder"


def test_a_box_chooses_between_two_logos(office):
    office.learn("Birch", printed(letter(ALDER), BIRCH, (5, 0.4)), Box(0.58, 0.01, 0.4, 0.12))
    assert [office.sender(letter(mark)) for mark in (BIRCH, ALDER)] == ["Birch", None]


@pytest.mark.parametrize("ink", ["navy", "white"])
def test_a_logo_picture_with_a_clear_ground_is_taken_whole(office, tmp_path, ink):
    artwork = Image.new("RGBA", ALDER.size, ink)
    artwork.putalpha(Image.fromarray(np.array(ALDER)[..., 3] * (np.array(ALDER)[..., 0] < 200)))
    artwork.save(tmp_path / "artwork.png")
    assert office.learn("Alder", tmp_path / "artwork.png").box == (0, 0, 1, 1)
    assert office.sender(faxed(letter(ALDER))) == "Alder"


@pytest.mark.parametrize("shape", [None, "rectangle", "ellipse", "line"])
def test_a_featureless_sample_is_refused(office, shape):
    picture = Image.new("L", (300, 240), "white")
    if shape:
        getattr(ImageDraw.Draw(picture), shape)((40, 40, 260, 44 if shape == "line" else 200), fill="black")
    with pytest.raises(SortroomError, match="featureless"):
        office.learn("Nobody", picture)


def test_a_sample_names_the_sender_that_it_already_matches(office):
    assert office.learn("Alder", letter(ALDER)).matches is None
    assert office.learn("Birch", letter(BIRCH)).matches is None
    assert office.learn("Alder again", faxed(letter(ALDER))).matches == "Alder"


def test_an_unreadable_sample_is_reported_and_spares_the_others(office, caplog):
    office.place("Broken").write_bytes(b"\x89PNG not really")
    office.drop({"Alder": ALDER})
    assert "Broken" in caplog.text
    assert office.sender(letter(ALDER)) == "Alder"


def test_a_forgotten_sender_is_no_longer_recognised_or_cached(office):
    office.drop({"Alder": ALDER})
    (office.config.logos / "post/Alder/0.png").unlink()
    office.reload()
    assert office.sender(letter(ALDER)) is None
    assert not [path for path in office.config.cache.rglob("*") if path.is_file()]


def test_another_worker_reuses_the_cache_and_repairs_it(office):
    office.drop({"Alder": ALDER})
    (cached,) = (path for path in office.config.cache.rglob("*") if path.is_file())
    whole, inode = cached.read_bytes(), cached.stat().st_ino
    Office(office.config.root).reload()
    assert cached.stat().st_ino == inode
    cached.write_bytes(whole[: len(whole) // 2])
    Office(office.config.root).reload()
    assert cached.read_bytes() == whole


def test_importing_the_plugin_loads_no_image_library():
    code = "import sys, sortroom_logo; print(*{'numpy', 'cv2', 'PIL', 'skimage'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
