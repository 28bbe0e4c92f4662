"""Writing a document's findings, and the columns that follow from them."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, update

from sortroom.findings import (
    CUT_DOUBT,
    OBJECTION,
    PERSON,
    PROBLEM,
    PROPOSED_CUT,
    Finding,
    best,
    is_overruled,
    standing,
)
from sortroom.index.documents import to_finding
from sortroom.index.fulltext import indexing
from sortroom.index.schema import findings
from sortroom.index.search import as_filter
from sortroom.quantities import number

NOT_KEYWORDS = {
    PROBLEM,
    "text",
    "logo",
    "sender",
    "sender_suggestion",
    OBJECTION,
    "printed_name",
    "document_type",
    "currency",
    "date_candidate",
    "date_doubt",
    "file_time",
    PROPOSED_CUT,
    CUT_DOUBT,
}


def exchange(
    connection: Connection, document: int, stored: Sequence[Row[Any]], gone: set[int], new: list[Finding]
) -> dict[str, Any]:
    """Exchange some findings for others, and return the columns that follow from those that then stand."""
    kept = {row.id: to_finding(row) for row in stored if row.id not in gone}
    every = [*kept.values(), *new]
    corrections = [finding for finding in every if finding.analyzer == PERSON]
    if gone:
        connection.execute(delete(findings).where(findings.c.id.in_(gone)))
    if turned := [id for id, f in kept.items() if f.overruled != is_overruled(f, corrections)]:
        connection.execute(
            update(findings).where(findings.c.id.in_(turned)).values(overruled=~findings.c.overruled)
        )
    if rows := [_finding_row(document, f, is_overruled(f, corrections)) for f in new if f.key != "text"]:
        connection.execute(insert(findings), rows)
    stand = standing(every)
    keywords = dict.fromkeys(finding.value for finding in stand if finding.key not in NOT_KEYWORDS)
    return {**_dates(stand), "keywords": "\n".join(keywords).replace(indexing.EXTRAS, " ")}


def _dates(stand: list[Finding]) -> dict[str, Any]:
    stamp = best(stand, "stamp_date")

    def goes_with_stamp(time: Finding) -> bool:
        authors = (time.analyzer, stamp.analyzer) if stamp else ()
        return PERSON in authors or bool(stamp and (time.analyzer, time.page) == (stamp.analyzer, stamp.page))

    found = {
        "document_date": best(stand, "document_date"),
        "stamp_date": stamp,
        "stamp_time": best(filter(goes_with_stamp, stand), "stamp_time"),
    }
    return {column: finding.value if finding else None for column, finding in found.items()}


def _finding_row(document: int, finding: Finding, overruled: bool) -> dict[str, Any]:
    box = dict(zip(("x", "y", "width", "height"), finding.box or [None] * 4, strict=True))
    plain = {key: value for key, value in vars(finding).items() if key != "box"}
    return {
        **plain,
        **box,
        "document_id": document,
        "folded": as_filter(finding.value),
        "number": number(finding.value),
        "overruled": overruled,
    }
