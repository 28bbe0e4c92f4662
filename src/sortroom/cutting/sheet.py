"""What a page shows of how it begins and ends, and of the document that it belongs to."""

import re
from dataclasses import dataclass
from math import log1p
from statistics import median
from typing import NamedTuple, Self

import cv2
import numpy as np

from sortroom.cutting.counting import Count, count_of
from sortroom.dates import Grammar
from sortroom.findings import WHOLE, Line
from sortroom.imaging import Pixels
from sortroom.pages import Page
from sortroom.stockwords import is_stock_word
from sortroom.words import fold

TOP, HEAD, FOOT = 0.2, 0.4, 0.88  # of the page's height
PROSE_WORDS = 8
PICTURE_DPI = 50
EMBLEM_INK, EMBLEM_INCHES = 200, 0.26
# Folded.
SALUTATION = re.compile(
    r"^\W*(dear\b|gentlemen|ladies and|to whom it|sehr geehrte|lieber? \w+|guten tag|hallo\b|madame|monsieur"
    r"|chere?\b|estimad|geachte|beste \w+|gentile|egregio|prezad|szanown|vazen|hej\b|уважаем)"
)
CLOSING = re.compile(
    r"sincerel|truly yours|yours (very )?(truly|faithfully)|regards\W*$|cordially|respectfully|best wishes"
    r"|freundlichen? gru|hochachtung|salutations|cordialement|atentamente|cordiali saluti|vriendelijke groet"
    r"|powazaniem|pozdravem|vanliga halsningar|уважением"
)
ENCLOSURE = re.compile(r"^\W*(encl|attachments?\b|anlagen?\b|pieces? jointe|bijlage|anexo|allegat)")
MEMO = re.compile(r"^\W*(to|from|subject|re|ref|attn|attention|date|an|von|betreff|objet) ?([:.]|\W*$)")
ADDRESSEE = re.compile(r"^\W*(to\W+)?(mr|mrs|ms|miss|dr|messrs|prof|herrn?|frau|mme|sr|sra|dhr)\b[.,]? \w")
TITLE = re.compile(
    r"^\W*(\w+ ){0,2}(invoice|memo|agreement|contract|order|statement|receipt|report|fax|facsimile|release"
    r"|\w*rechnung|angebot|mahnung|\w*vertrag|facture|factura|factuur|fattura|faktura)\b\W*(\w+\W*)?$"
    r"|memorandum|inter-?office|^notice of"
)
ADDRESS = re.compile(
    r"[a-z.,] +\d{5}(-\d{4})?\W*$|^\d{4,5} [a-z]{3}|\bp\.? ?o\.? box|\d .*\b(street|avenue|road|suite)\b"
)
CONTACT = re.compile(r"\b(tel|telephone|phone|fax|telex|telefon)\b|www\.|@\w|\(\d{3}\) ?\d{3}")
TOTAL = re.compile(
    r"\b(net|gross|grand) (total|amount)|(amount|total|balance) due|gesamt(betrag|summe)|total ttc"
)
GOES_ON = re.compile(r"\bcont(inued|'d|d\b)|fortsetzung|ubertrag|carried forward|\bsuite\W*$")


class Print(NamedTuple):
    """An upright page."""

    lines: list[Line]
    inches: tuple[float, float]
    picture: Pixels
    """At PICTURE_DPI."""

    @staticmethod
    def is_rough(page: Page) -> bool:
        """A form is read roughly, since its full reading takes ten times as long."""
        return page.upright.layout.kind == "form"

    @classmethod
    def of(cls, page: Page) -> Self:
        if page.layer:
            lines = page.text.layer()
        else:
            lines = page.text.glance(WHOLE) if cls.is_rough(page) else page.text.lines(upright=True)
        return cls(lines, page.upright.inches, page.upright.grey(dpi=PICTURE_DPI))


@dataclass(frozen=True)
class Sheet:
    count: Count | None
    opening: dict[str, float]
    """Signs of a first page, or of a later one."""
    ending: dict[str, float]
    """Signs of a last page, or of one that goes on."""
    head: frozenset[str]
    """Its words, but for those that all mail has."""
    words: frozenset[str]
    numbers: frozenset[str]
    """Long ones, in the head."""
    dates: frozenset[object]
    """In the head."""
    style: dict[str, float]
    """Measures that stay the same throughout a document."""
    is_prose: bool

    @property
    def is_letter(self) -> bool:
        return self.is_prose or bool(self.opening["salutation"] or self.opening["closing"])

    @classmethod
    def of(cls, page: Print) -> Self:
        level = (line for line in page.lines if not line.turns and any(map(str.isalnum, line.text)))
        lines = sorted(level, key=lambda line: line.box.y)
        head = [line for line in lines if line.box.y < HEAD]
        prose = [line for line in lines if _is_prose(line.text)]
        count = count_of(lines)
        return cls(
            count,
            _opening(lines, prose) | {"emblem": _emblem(page.picture)},
            _ending(lines, prose),
            _words([line for line in head if line.box.y < TOP and line not in prose]),
            _words(lines),
            frozenset(
                n for line in head for n in re.findall(r"(?<![\d.,$])\d[\d-]{3,}\d(?![.,]?\d)", line.text)
            ),
            frozenset(d.days for line in head if line not in prose for d in Grammar().dates(line.text)),
            _style(page, lines, prose),
            len(prose) >= 3 and sum(len(p.text) for p in prose) > 0.4 * sum(len(p.text) for p in lines),
        )


def _is_prose(text: str) -> bool:
    return (
        len(re.findall(r"\b[^\W\d_A-Z]{2,}\b", text)) >= PROSE_WORDS - 2 and len(text.split()) >= PROSE_WORDS
    )


def _words(lines: list[Line]) -> frozenset[str]:
    every = (word for line in lines for word in re.findall(r"[^\W\d_]{4,}", fold(line.text)))
    return frozenset(word for word in every if not is_stock_word(word))


def _has(pattern: re.Pattern[str], lines: list[Line], most: int = 1) -> float:
    return min(sum(bool(pattern.search(fold(line.text))) for line in lines), most) / most


def _opening(lines: list[Line], prose: list[Line]) -> dict[str, float]:
    body = prose[0].box.y if prose else 1
    above = [line for line in lines if line.box.y < (body if prose else HEAD)]
    usual = median(line.box.height for line in lines) if lines else 1
    worded = [line for line in above if len(line.text) >= 4]
    dated = [line for line in above if Grammar().dates(line.text)]
    return {
        "salutation": _has(SALUTATION, [line for line in lines if line.box.y < 0.7]),
        "addressee": _has(ADDRESSEE, above),
        "name as salutation": any(
            re.fullmatch(r"[A-Z][\w., ]{2,30}[:,]", line.text) for line in above[-2:] if prose
        ),
        "memo": _has(MEMO, above, 3),
        "title": _has(TITLE, above),
        "address": _has(ADDRESS, above, 2),
        "contact": _has(CONTACT, above),
        "footer": max(
            _has(each, [line for line in lines if line.box.y > FOOT]) for each in (ADDRESS, CONTACT)
        ),
        "dateline": bool(dated),
        "low dateline": any(line.box.y > 0.13 for line in dated),
        "large type": min(max(max((line.box.height / usual for line in worded), default=1) - 1, 0), 1.5),
        "body": min(body, 0.45) / 0.45,
        "lines above": min(len(above), 12) / 12,
        "first print": min(lines[0].box.y, 0.3) / 0.3 if lines else 0,
        "lower case": bool(prose and prose[0].text[0].islower() and body < HEAD),
        "continued": _has(GOES_ON, above),
        "early closing": _has(CLOSING, [line for line in lines if line.box.y < 0.5]),
        "closing": _has(CLOSING, lines),
        "length": min(log1p(sum(len(line.text) for line in lines)) / 8, 1),
    }


def _emblem(picture: Pixels) -> float:
    """The largest mark in the head that is taller than a line of type, and no edge or punch hole."""
    rows, columns = picture.shape
    ink = (picture[: round(TOP * rows)] < EMBLEM_INK).astype(np.uint8)
    x, y, width, height, area = cv2.connectedComponentsWithStats(ink)[2][1:].T
    is_inside = (x > 1) & (y > 1) & (x + width < columns - 1)
    is_large = (height >= EMBLEM_INCHES * PICTURE_DPI) & (width >= 1.5 * EMBLEM_INCHES * PICTURE_DPI)
    return min(float(area[is_inside & is_large].max(initial=0)) / (0.3 * PICTURE_DPI) ** 2, 1)


def _ending(lines: list[Line], prose: list[Line]) -> dict[str, float]:
    end = prose[-1].box.bottom if prose else 0
    below = [line for line in lines if line.box.y > end - 0.01]
    closing = _has(CLOSING, lines)
    return {
        "closing": closing,
        "enclosure": _has(ENCLOSURE, below),
        "total": _has(TOTAL, [line for line in lines if line.box.y > 0.2]),
        "continued": _has(GOES_ON, [line for line in lines if line.box.y > 0.7]),
        "unsigned": not closing and _has(SALUTATION, lines),
        "prose to the foot": max(end - 0.6, 0) / 0.3 * (not closing),
        "open sentence": bool(
            prose
            and end > 0.7
            and not closing
            and prose[-1].text[-1].isalpha()
            and not any(0 < line.box.y - prose[-1].box.y < 2.5 * prose[-1].box.height for line in below)
        ),
        "filled": max((line.box.y for line in lines if line.box.y < FOOT), default=0),
    }


def _style(page: Print, lines: list[Line], prose: list[Line]) -> dict[str, float]:
    width, height = page.inches
    long = prose or [line for line in lines if len(line.text) >= 10]
    return {
        "shape": width / height,
        "pitch": median(100 * width * line.box.width / len(line.text) for line in long) if long else 0,
        "left": width * median(line.box.x for line in prose)
        if prose
        else width * min((x.box.x for x in long), default=0),
        "right": width * max((line.box.right for line in long), default=0),
    }
