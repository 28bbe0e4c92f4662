import random

import numpy as np
import pytest

from benchmarks.logo.classifier import noisy, relit
from benchmarks.logo.office import Office
from benchmarks.logo.stationery import company, letter
from sortroom.specimens import logo
from sortroom_logo.jabber.classifier import NaiveBayes, colour_features, describe
from sortroom_logo.jabber.runlength import FEATURES, run_length_features, run_length_matrix

TABLE_1 = np.array([[1, 2, 3, 4], [1, 3, 4, 4], [3, 2, 2, 2], [4, 1, 4, 1]])
TABLE_2 = [[4, 0, 0, 0], [1, 0, 1, 0], [3, 0, 0, 0], [3, 1, 0, 0]]


def test_table_1_gives_table_2():
    assert run_length_matrix(TABLE_1, 4, 0).tolist() == TABLE_2


def test_runs_at_45_degrees_follow_the_rising_diagonals():
    # 1 | 1 2 | 3 3 3 | 4 2 4 4 | 1 2 4 | 4 2 | 1
    assert run_length_matrix(TABLE_1, 4, 45).tolist() == [
        [4, 0, 0, 0],
        [4, 0, 0, 0],
        [0, 0, 1, 0],
        [3, 1, 0, 0],
    ]


def test_the_seven_features_of_table_2():
    assert dict(zip(FEATURES, run_length_features(np.array(TABLE_2)), strict=True)) == pytest.approx(
        {
            "LGLRE": (4 + 2 / 4 + 3 / 9 + 4 / 16) / 13,
            "HGLRE": (4 + 2 * 4 + 3 * 9 + 4 * 16) / 13,
            "GLN": (16 + 4 + 9 + 16) / 13,
            "RP": 13 / 16,
            "SRE": (11 + 1 / 4 + 1 / 9) / 13,
            "RLN": (121 + 1 + 1) / 13,
            "LRE": (11 + 4 + 9) / 13,
        }
    )


def test_colour_features_are_the_lab_chroma_of_four_parts():
    picture = np.full((128, 128, 3), 255, np.uint8)
    picture[:64, 64:] = (255, 0, 0)
    assert colour_features(picture) == pytest.approx([0, 0, 80.09, 67.2] + [0] * 12, abs=0.05)


def test_one_sample_a_class_classifies_noisy_and_relit_logos():
    logos = [letter(logo(company(number))).crop((110, 35, 450, 150)) for number in range(6)]
    classifier = NaiveBayes(np.array([describe(np.array(image)) for image in logos]))
    chance = random.Random(0)
    posteriors = [classifier.posteriors(np.array(noisy(relit(image, chance), chance))) for image in logos]
    assert np.argmax(posteriors, axis=1).tolist() == list(range(6))
    assert np.sum(posteriors, axis=1) == pytest.approx(1)


def test_as_a_method_it_names_taught_senders_and_no_stranger(tmp_path):
    office, names = Office(tmp_path, "paper"), ["Alder Bank", "Birch Freight"]
    assert office.sender(letter(logo(names[0]))) is None
    office.drop({name: logo(name) for name in names})
    assert [office.sender(letter(logo(name))) for name in (*names, "Cedar Clinic")] == [*names, None]
