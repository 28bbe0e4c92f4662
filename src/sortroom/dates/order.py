"""Settle whether the day or the month comes first."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from sortroom.dates.grammar import CERTAIN, WrittenDate

_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]"
    "|UT|V[AT]|W[AIVY]"
)
_US_CONTACT = re.compile(
    rf"[A-Za-z]{{3}}\W{{1,2}}(?:{_STATES})\W{{0,2}}\d{{5}}(?:-\d{{4}})?\s*$"  # state and ZIP code
    r"|(?<![\d-])(?:\([2-9]\d\d\) ?|(?:1-)?[2-9]\d\d-)[2-9]\d\d-\d{4}(?![\d-])",  # a telephone number
    re.MULTILINE,
)
_ELSEWHERE = re.compile(r"\b(?:EUR|GBP|CHF|AUD|CAD|VAT|[GHPQ]ST|TPS|TVQ|IVA|Canada)\b")


@dataclass(frozen=True)
class Settled:
    """The day that a written date means, and what decided it."""

    day: date
    reason: str


@dataclass(frozen=True)
class Context:
    """The rest of a document: its other dates, its text, and whether a till printed it."""

    dates: Sequence[WrittenDate] = ()
    text: str = ""
    is_slip: bool = False


def settle(written: WrittenDate, order: str | None, context: Context | None = None) -> Settled | None:
    """Choose a reading by the date itself, then by the rest of the document, then by `order`."""
    readings, context = written.readings, context or Context()
    if len(written.days) == 1:
        return Settled(min(written.days), "it has one reading")
    certain = {other.readings.get(CERTAIN) for other in context.dates}
    repeated = [day for day in written.days if day in certain or f"{day:%Y%m%d}" in context.text]
    if len(repeated) == 1:
        return Settled(repeated[0], "the document also gives it in a form with one reading")
    shown = _orders_shown(written, context.dates)
    if len(shown) == 1:
        return Settled(readings[shown.pop()], "another date in the document shows the order")
    if "MDY" in readings and "." not in written.text and _is_from_a_us_till(context):
        return Settled(readings["MDY"], "the receipt is from a shop in the United States")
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


def _is_from_a_us_till(context: Context) -> bool:
    """On a receipt, unlike a letter, an address or a telephone number is surely the writer's own."""
    return context.is_slip and bool(_US_CONTACT.search(context.text)) and not _ELSEWHERE.search(context.text)


def _marks(written: WrittenDate) -> set[str]:
    return set(written.text) & set("./-")
