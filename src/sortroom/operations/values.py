"""Keys and values as people type them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, timedelta

from sortroom.errors import SortroomError
from sortroom.findings import DATE_KEYS, ORIGIN_KEYS, PROBLEM
from sortroom.mailroom import Mailroom
from sortroom.names import require_folder_name
from sortroom.quantities import number
from sortroom.words import storable

FIXED_KEYS = (*ORIGIN_KEYS, PROBLEM, "text", "words", "logo")
"""What the file itself is or holds, which no correction changes."""
LONGEST_KEY, LONGEST_VALUE = 100, 10_000  # characters
AHEAD = timedelta(days=20 * 365)  # up to which a two-digit year lies in the future


def checked(room: Mailroom, values: Mapping[str, str]) -> dict[str, str]:
    return dict(_checked(room, key, value) for key, value in values.items())


def _checked(room: Mailroom, key: str, value: str) -> tuple[str, str]:
    key, value = storable(key).strip(), storable(value).strip()
    key = "document_date" if key == "date" else key
    if key in FIXED_KEYS:
        raise SortroomError(f"`{key}` belongs to the file itself, and cannot be set.")
    if not 0 < len(key) <= LONGEST_KEY or "=" in key or len(value) > LONGEST_VALUE:
        raise SortroomError(
            f"A key has 1 to {LONGEST_KEY} characters and no `=`, and a value at most {LONGEST_VALUE:,}."
        )
    if value and key == "total":
        if (amount := number(value)) is None:
            raise SortroomError(f"{value!r} is not a clear amount. Write it as 1234.50.")
        value = f"{amount:.2f}"
    if value and key in (*DATE_KEYS, "due_date"):
        value = typed_day(value, room.config.date_order)
    return key, room.directory.spelled(require_folder_name(value)) if value and key == "sender" else value


def typed_day(text: str, order: str | None) -> str:
    """As YYYY-MM-DD. Raises SortroomError unless it is one date, with one meaning."""
    from sortroom.dates import Grammar, settle

    text = re.sub(r"^00(?=\d\d-\d\d-\d\d$)", "20", text)  # what a browser's date field makes of two digits
    grammar = Grammar(order=order, today=date.today() + AHEAD)
    days: set[date] = set()
    with suppress(ValueError):
        if (day := date.fromisoformat(text)).year >= 1000:
            return day.isoformat()
    for written in (each for each in grammar.dates(text) if each.text == text):
        if order != "YMD" and "YMD" in written.readings:  # 31/4/24 is a slip, and no day in 2031
            continue
        days |= {settled.day} if (settled := settle(written, order)) else written.days
    if short := re.fullmatch(r"(\d\d)-(\d\d)-(\d\d)", text):  # the form that Sortroom shows, cut short
        days |= {*grammar.year_first(*short.groups()).values()}
    if len(days) != 1:
        meaning = f"could be {' or '.join(sorted(map(str, days)))}" if days else "is not a date"
        raise SortroomError(f"{text!r} {meaning}. Write it as 2024-03-14.")
    return days.pop().isoformat()
