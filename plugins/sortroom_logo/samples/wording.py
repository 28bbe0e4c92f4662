"""Telling a heading or a number from a logo: anybody's mail may carry those."""

import re

import cv2

from sortroom import fold, is_stock_word
from sortroom.imaging import Region, cut, recognise
from sortroom_logo.ink import Array

LEAST_CONFIDENCE, LEAST_CHARACTERS = 0.85, 4  # an emblem reads as a doubtful letter or two


def wording(rgb: Array) -> str:
    """What a picture says, if it is one clear line of print."""
    height, width = rgb.shape[:2]
    region = Region(width / 2, height / 2, width + 0.2 * height, 1.2 * height)
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    paper = cv2.copyMakeBorder(grey, 0, 1, 0, 1, cv2.BORDER_CONSTANT, value=255)
    paper[0], paper[:, 0] = 255, 255
    reading = recognise(cut(paper, region))
    return reading.text if reading.confidence >= LEAST_CONFIDENCE else ""


def is_heading(text: str, sender: str = "") -> bool:
    """Whether it is all stock words and numbers, and not the sender's name."""
    words, name = (re.findall(r"[^\W\d_]+|\d+", fold(each)) for each in (text, sender))
    if sum(map(len, words)) < LEAST_CHARACTERS or set(words) & set(name):
        return False
    return all(word.isdigit() or is_stock_word(word) for word in words)
