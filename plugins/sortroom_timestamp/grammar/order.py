"""Settle whether the day or the month comes first."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from sortroom_timestamp.grammar.dates import CERTAIN, WrittenDate

_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]"
    "|UT|V[AT]|W[AIVY]"
)
_US_ADDRESS = re.compile(rf"[A-Za-z]{{3}}[,.] ?(?:{_STATES})\.? ?\d{{5}}(?:-\d{{4}})?\s*$", re.M)
_ELSEWHERE = re.compile(
    r"[£€]|\b(?:EUR|GBP|CHF|AUD|CAD|VAT|GST|IBAN|Ltd|GmbH|USA|United States)\b"
    r"|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b"  # a British postcode
)


@dataclass(frozen=True)
class Settled:
    """The day that a written date means, and what decided it."""

    day: date
    reason: str


def settle(
    written: WrittenDate, order: str | None, others: Sequence[WrittenDate] = (), text: str = ""
) -> Settled | None:
    """Choose a reading by the date itself, then the rest of the document, then `order`."""
    readings = written.readings
    if len(written.days) == 1:
        return Settled(min(written.days), "it has one reading")
    spelled_out = {other.readings.get(CERTAIN) for other in others} & written.days
    if len(spelled_out) == 1:
        return Settled(min(written.days & spelled_out), "the document also spells it out")
    shown = _orders_shown(written, others)
    if len(shown) == 1:
        return Settled(readings[shown.pop()], "another date in the document shows the order")
    if "MDY" in readings and _US_ADDRESS.search(text) and not _ELSEWHERE.search(text):
        return Settled(readings["MDY"], "the document has a domestic US address")
    return Settled(readings[order], "date_order") if order and order in readings else None


def doubt(written: WrittenDate, order: str | None) -> str:
    """Say why an ambiguous date was left unsettled."""
    days = " or ".join(day.isoformat() for day in sorted(written.days))
    remedy = f"date_order {order} fits neither" if order else "set date_order to choose"
    return f'"{written.text}" could be {days}, and nothing in the scan says which; {remedy}'


def _orders_shown(written: WrittenDate, others: Sequence[WrittenDate]) -> set[str]:
    """The orders proved by dates that have one reading and are punctuated the same way."""
    return {
        order
        for other in others
        if len(other.readings) == 1 and _marks(other) & _marks(written)
        for order in other.readings
        if order in written.readings
    }


def _marks(written: WrittenDate) -> set[str]:
    return set(written.text) & set("./-")
