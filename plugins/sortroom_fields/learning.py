"""What a correction teaches: where a sender puts a field, and what such a document is called."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from rapidfuzz import fuzz

from sortroom import Scan, fold

from . import addressee, kinds, payment, totals
from .paper import Sheet, Value, sheets_of

type Lesson = dict[str, Any]
SAME_LABEL = 85  # of 100
SAME_PLACE = 0.03  # of the page, for a value with no label
OWN_FORM, ANY_FORM = 0.4, 0.7  # shares of words in common with the sender's corrected page, or anybody's

PLACED: dict[str, Callable[[list[Sheet], str | None], Iterable[Value]]] = {
    "total": lambda sheets, _: totals.amounts(sheets),
    "document_number": lambda sheets, _: kinds.tokens(sheets[0]),
    "due_date": payment.dates,
    "addressee": lambda sheets, _: addressee.names(sheets[0]),
    "payee_iban": lambda sheets, _: payment.ibans(sheets),
}


def study(scan: Scan, order: str | None) -> Lesson | None:
    said = {f.key: f.value for f in scan.findings if f.analyzer == "person" and f.value}
    if not said.keys() & {*PLACED, "document_type", "currency"} or not (sheets := sheets_of(scan)):
        return None
    lesson: Lesson = {"places": {}, "currency": said.get("currency")}
    for key in said.keys() & PLACED.keys():
        if places := [v for v in PLACED[key](sheets, order) if _bare(v.text) == _bare(said[key])]:
            value = max(reversed(places), key=lambda each: bool(each.label))
            lesson["places"][key] = {"label": _label(value), "at": _corner(value)}
    if name := said.get("document_type"):
        lesson["type"] = {"is": name, "was": kinds.name_of(sheets[0]), "words": sorted(_words(sheets[0]))}
    return lesson


def placed(key: str, sheets: list[Sheet], order: str | None, lessons: list[Lesson]) -> Value | None:
    """The value under the label that the newest fitting lesson had, nearest to where that stood."""
    for place in (lesson["places"][key] for lesson in reversed(lessons) if key in lesson["places"]):
        alike = [
            (distance, -number, value)
            for number, value in enumerate(PLACED[key](sheets, order))
            if fuzz.ratio(_label(value), place["label"]) >= SAME_LABEL
            and (
                (distance := abs(complex(*_corner(value)) - complex(*place["at"]))) < SAME_PLACE
                or place["label"]
            )
        ]
        if alike:
            return min(alike)[2]
    return None


def kind(sheet: Sheet, own: list[Lesson], every: list[Lesson]) -> str:
    """The type of the corrected page that this one is most like, if both had been taken for the same."""
    words, was = _words(sheet), kinds.name_of(sheet)
    alike = [
        (share, taught["is"])
        for lessons, least in ((own, OWN_FORM), (every, ANY_FORM))
        for lesson in reversed(lessons)
        if (taught := lesson.get("type")) and taught["was"] == was
        if (share := len(words.intersection(taught["words"])) / (len(words.union(taught["words"])) or 1))
        >= least
    ]
    return str(max(alike, key=lambda each: each[0], default=(0, ""))[1])


def _words(sheet: Sheet) -> set[str]:
    return set(re.findall(r"[^\W\d_]{3,}", fold(sheet.text)))


def _label(value: Value) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", value.label or value.heading)[-3:])


def _corner(value: Value) -> tuple[float, float]:
    return round(value.box.right, 3), round(value.box.y, 3)


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))
