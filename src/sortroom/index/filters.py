"""What a search can ask of a document's findings."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sortroom.errors import SortroomError
from sortroom.quantities import number
from sortroom.words import iso_day

_TYPED = re.compile(
    r"\s*(?P<absent>!|no\s+)?(?P<key>[^<>=!]*?)\s*(?:(?P<sign>!=|[<>]=?|=)(?P<value>.*))?", re.S
)
_FORMS = "Write KEY, !KEY, KEY=VALUE or KEY!=VALUE, or compare a number or a date with <, <=, > or >=."


@dataclass(frozen=True)
class Filter:
    key: str
    sign: str = ""
    """Empty for any value."""
    value: str | float = ""
    """A number, a day, or for `=` any text."""
    is_negated: bool = False


type Filters = Mapping[str, str | None] | Iterable[str]
"""By key, a value or None for any; or filters as they are typed."""


def parse(filters: Filters) -> list[Filter]:
    if isinstance(filters, Mapping):
        return [Filter(key) if value is None else Filter(key, "=", value) for key, value in filters.items()]
    return [_parsed(text) for text in ([filters] if isinstance(filters, str) else filters) if text.strip()]


def keys(filters: Filters) -> list[str]:
    return [each.key for each in parse(filters)]


def _parsed(text: str) -> Filter:
    parts = _TYPED.fullmatch(text)
    if not parts or not parts["key"] or (parts["value"] or "").startswith(("=", ">", "<")):
        raise SortroomError(f"{text!r} is not a filter. {_FORMS}")
    key, sign, value, is_negated = (
        parts["key"],
        parts["sign"] or "",
        (parts["value"] or "").strip(),
        bool(parts["absent"]),
    )
    if sign in ("", "=", "!="):
        return Filter(key, sign[-1:], value, is_negated != (sign == "!="))
    if re.fullmatch(r"\d{4}-\d\d?(-\d\d?)?", value) or (key.endswith("date") and value.isdigit()):
        return Filter(key, sign, iso_day(value, last=sign in (">", "<=")), is_negated)
    if re.fullmatch(r"-?\d[\d.,' ]*", value) and (bound := number(value)) is not None:
        return Filter(key, sign, bound, is_negated)
    raise SortroomError(
        f"In {text!r}, {value!r} is neither a number such as 1250.00 nor a date such as 2024-03-14."
    )
