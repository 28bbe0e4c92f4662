"""Whom a document is addressed to: the first line of that address."""

import re
from collections.abc import Iterator

from sortroom import Line, fold
from sortroom.neighbours import above, below, right_of

from .paper import Sheet, Value, has_words

WINDOW = (0.1, 0.42)  # of the page's height: where an envelope's window is
ADDRESS_LINES = 5

_LABEL = re.compile(
    r"\W*(?:(?:bill(?:ed)?|invoiced?|sold) to\b|billing address|to ?:|an ?:|rechnungs(?:adresse|empfanger"
    r"|anschrift)"
    r"|adresse de facturation|facture? a\b|facturar a\b|destinatari[oa]|factuuradres|nabywca|odberatel"
    r"|(?:customer|client|kunde|cliente)(?= ?:))\W*"
)
_COURTESY = re.compile(r"\W*(?:herrn?|frau|firma|familie|monsieur|madame|aan|spett\.?le)\W*$")
_PERSON = re.compile(r"(?:mrs?|ms|dr|herrn?|frau|mme|monsieur|madame|sra?|dhr|mevr)\b\.? \w")
_TOWN = re.compile(
    r"^(?:[a-z]{1,2}-)?\d{4,5}(?: ?[a-z]{2})? [a-z]{3}|[a-z],? +(?!n[or] )[a-z]{2} +\d{5}"
    r"|, [a-z. ]{4,14} \d{5}|\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}$"
)
_OWN_DETAILS = re.compile(r"\btel\b|phone|\bfax|www\.|@|remit|\bmain:|vat\b|ust-?id")


def names(sheet: Sheet) -> Iterator[Value]:
    """All that could be one."""
    return (_name(sheet, line) for line in sheet.lines if has_words(line.text))


def addressee(sheet: Sheet) -> Value | None:
    """After a label, or else at the top of the only address that stands in the envelope's window."""
    if sheet.is_slip:
        return None
    for line in (line for line in sheet.lines if line.box.y < 0.6):
        if match := _LABEL.match(fold(line.text)):
            if has_words(line.text[match.end() :]):
                return _name(sheet, line, match.end())
            near = (below(line, sheet.lines), right_of(line, sheet.lines))
            if value := next((n for n in near if n and has_words(n.text) and not n.text.endswith(":")), None):
                return _name(sheet, value)
    towns = (t for t in sheet.lines if WINDOW[0] < t.box.y < WINDOW[1] and _TOWN.search(fold(t.text)))
    firsts = list(dict.fromkeys(filter(None, (_first_line(sheet, town) for town in towns))))
    firsts = [line for line in firsts if _PERSON.match(fold(line.text))] or firsts
    return _name(sheet, firsts[0]) if len(firsts) == 1 else None


def _first_line(sheet: Sheet, town: Line) -> Line | None:
    """None for the sender's own address, which has a telephone or starts at the top."""
    block = [town]
    while len(block) <= ADDRESS_LINES and (over := above(block[-1], sheet.lines, reach=1.1)):
        is_return_line = over.text.count(",") + len(re.findall(" [·•|–-] ", over.text)) > 1 and re.search(
            r"\d", over.text
        )
        if (
            abs(over.box.x - town.box.x) > town.box.height
            or is_return_line
            or _COURTESY.match(fold(over.text))
        ):
            break
        block.append(over)
    after = below(town, sheet.lines, reach=1.1)
    is_own = _OWN_DETAILS.search(fold(" ".join(line.text for line in (*block, after) if line)))
    first = block[-1]
    is_name = 3 <= len(block) <= ADDRESS_LINES and not first.text[0].isdigit() and first.box.y > WINDOW[0]
    return first if is_name and not is_own else None


def _name(sheet: Sheet, line: Line, start: int = 0) -> Value:
    return Value(line.text[start:].strip(" ,"), sheet, line, start, len(line.text))
