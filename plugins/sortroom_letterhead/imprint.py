"""The name and the identifiers that a scan prints, as findings."""

import re
from collections.abc import Iterator

from sortroom import Finding, Scan, fold

from .cues import NUMBER, WORD
from .letterhead import Letterhead, blurred
from .reading import View

LONGEST_NAME = 60  # characters
_BREAK = re.compile(r"[|·•*:;/\\]|\s[-–]\s|,(?! ?(?:Inc|LL|Ltd|INC|LTD))|\(\w*\d")


def findings(scan: Scan) -> Iterator[Finding]:
    page = scan.first_page
    view = View.of(page, page.text.lines(upright=True))
    head = view.head
    if term := head.name:
        named = {f.value for f in scan.findings if f.key == "sender"}
        is_settled = len(named) == 1 and not scan.best("sender_objection")
        data = b"" if is_settled else head.packed()  # for grouping
        yield Finding("printed_name", printed_name(head), term.weight, page.number, view.box(term), data=data)
    for term in head.terms:
        if term.kind not in (WORD, NUMBER):
            row = view.rows[term.line]
            shown = next(found.shown for found in row.identifiers if found.key == term.key)
            yield Finding("identifier", shown, term.weight, page.number, view.box(term), {"kind": term.kind})


def printed_name(head: Letterhead) -> str:
    """The stretch of a line that holds the heaviest word."""
    if not (term := head.name):
        return ""
    parts = _BREAK.split(head.lines[term.line])
    holders = (part for part in parts if term.key in blurred(re.sub(r"\W", "", fold(part))))
    return " ".join(next(holders, parts[0]).split())[:LONGEST_NAME].strip(" ,-")
