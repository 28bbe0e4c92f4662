import cv2
import numpy as np
import pikepdf
import pytest
from PIL import Image, ImageDraw

from sortroom import Box, specimens
from sortroom.imaging import Orientation, find_ink
from sortroom.imaging.phrases import lies_sideways
from tests.office import encoded
from tests.pages.files import text_pdf
from tests.timestamp.drawn import pdf

SPOT = Box(0.7, 0.85, 0.1, 0.04)


def spotted_letter():
    page = specimens.letter("Fernhill Pumps")
    corners = (SPOT.x * page.width, SPOT.y * page.height, SPOT.right * page.width, SPOT.bottom * page.height)
    ImageDraw.Draw(page).rectangle(corners, "red")
    return page


def red_box(rgb):
    rows, columns = np.nonzero((rgb[..., 0] > 240) & (rgb[..., 1] < 40))
    return Box.around(zip(columns / rgb.shape[1], rows / rgb.shape[0], strict=True))


@pytest.mark.parametrize("turns", range(4))
def test_a_page_is_set_upright_by_clockwise_turns(opened, turns):
    letter = spotted_letter()
    with opened(encoded(letter.rotate(90 * turns, expand=True), dpi=(150, 150))) as scan:
        page = scan.pages[0]
        assert page.upright.orientation == Orientation(turns, 0, is_sure=True)
        assert np.array_equal(page.upright.colour(), letter)
        assert page.upright.inches == pytest.approx((8.27, 11.69), abs=0.01)
        assert page.upright.to_displayed(SPOT) == pytest.approx(red_box(page.colour()), abs=0.002)
        assert page.upright.from_displayed(red_box(page.colour())) == pytest.approx(SPOT, abs=0.002)


@pytest.mark.parametrize(("turns", "degrees"), [(0, 6), (0, -7), (1, 5), (2, -4)])
def test_a_sloping_page_is_levelled_and_boxes_lead_back_to_it(opened, turns, degrees):
    lying = spotted_letter().rotate(90 * turns + degrees, Image.Resampling.BICUBIC, True, fillcolor="white")
    with opened(encoded(lying, dpi=(150, 150))) as scan:
        page, upright = scan.pages[0], scan.pages[0].upright
        assert upright.orientation.turns == turns
        assert upright.orientation.degrees == pytest.approx(degrees, abs=1)
        assert upright.layout.skew == pytest.approx(0, abs=0.5)
        assert upright.to_displayed(red_box(upright.colour())) == pytest.approx(
            red_box(page.colour()), abs=0.004
        )


def test_a_very_long_page_is_not_levelled_into_a_vast_one(opened):
    roll = Image.new("L", (1240, 16_000), 255)
    roll.paste(specimens.letter(None).rotate(5, Image.Resampling.BICUBIC, fillcolor="white"))
    with opened(encoded(roll, dpi=(150, 150))) as scan:
        upright = scan.pages[0].upright
        assert abs(upright.layout.skew) > 4 and upright.orientation == Orientation(0, 0, is_sure=True)


def test_a_speckled_page_on_its_side_is_turned_by_its_print(opened):
    pixels = np.array(specimens.letter(None).convert("L"))
    dirt = np.random.default_rng(0)
    for x in range(60, pixels.shape[1], 40):  # the streaks of a worn drum, which run across the lines
        for y, left, height in zip(
            range(1200, 1740, 4), *dirt.integers((0, 1), (22, 12), (135, 2)).T, strict=True
        ):
            pixels[y : y + height, x + left : x + left + 5] = 0
    assert lies_sideways(find_ink(pixels))
    with opened(encoded(Image.fromarray(np.rot90(pixels)), dpi=(150, 150))) as scan:
        assert scan.pages[0].upright.orientation.turns == 1


@pytest.mark.parametrize("seed", range(3))
def test_marks_that_line_up_by_chance_turn_nothing(opened, seed):
    grain = cv2.GaussianBlur(np.random.default_rng(seed).normal(0, 1, (900, 700)), (0, 0), 3, sigmaY=2)
    gravel = np.where(grain > 1.7 * grain.std(), 40, 220).astype(np.uint8)
    for picture in (gravel, gravel.T):
        with opened(encoded(Image.fromarray(picture), dpi=(150, 150))) as scan:
            assert scan.pages[0].upright.orientation == Orientation(0, 0, is_sure=False)


def test_a_page_without_print_is_left_as_it_lies(opened):
    with opened(encoded(Image.new("L", (900, 1200), 255))) as scan:
        assert scan.pages[0].upright.orientation == Orientation(0, 0, is_sure=False)


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_a_text_layer_says_which_way_up_it_is_though_nothing_is_drawn(opened, rotate):
    with opened(pdf([], rotate, unseen=[(1, 1, "Fernhill Pumps")])) as scan:
        page = scan.pages[0]
        assert page.upright.orientation == Orientation(-rotate // 90 % 4, 0, is_sure=True)
        assert page.text.words(upright=True)[0].box[:2] == pytest.approx((72 / 595, 62 / 842), abs=0.005)


@pytest.mark.parametrize(("matrix", "turns"), [("0 1 -1 0 800 0", 1), ("0 -1 1 0 -400 800", 3)])
def test_text_that_is_set_on_its_side_turns_the_page(opened, tmp_path, matrix, turns):
    (tmp_path / "level.pdf").write_bytes(text_pdf(specimens.SENTENCES))
    with pikepdf.open(tmp_path / "level.pdf") as document:
        document.pages[0].contents_add(f"{matrix} cm".encode(), prepend=True)
        document.save(tmp_path / "standing.pdf")
    with opened((tmp_path / "standing.pdf").read_bytes()) as scan:
        page = scan.pages[0]
        assert page.upright.orientation.turns == turns == page.upright.from_pixels(page).orientation.turns
