"""From a scan to one finding for each field: structured data, else what was taught, else the print."""

from collections.abc import Iterator, Mapping

from sortroom import Finding, Scan

from . import addressee, kinds, learning, payment, structured, totals
from .learning import Lesson
from .paper import Sheet, Value, sheets_of

PRINTED, TAUGHT = 0.9, 0.95  # confidences, below that of structured data
PAID_LATER = ("invoice", "reminder")
WITHOUT_SUM = ("letter", "statement")

Lessons = Mapping[str, list[Lesson]]
"""By sender."""
Values = dict[str, Value | str | None]


def findings(scan: Scan, order: str | None, lessons: Lessons) -> list[Finding]:
    found: dict[str, Finding] = {}
    for finding in (*structured.findings(scan), *(() if scan.einvoice else _on_paper(scan, order, lessons))):
        found.setdefault(finding.key, finding)
    return [*found.values()]


def _on_paper(scan: Scan, order: str | None, lessons: Lessons) -> Iterator[Finding]:
    if not (sheets := sheets_of(scan)):
        return
    own = lessons.get(sender.value, []) if (sender := scan.best("sender")) else []
    typed = [lesson for each in lessons.values() for lesson in each if "type" in lesson]
    taught: Values = {key: learning.placed(key, sheets, order, own) for key in learning.PLACED}
    taught["document_type"] = learning.kind(sheets[0], own, typed) if typed else None
    issued = found.value if (found := scan.best("document_date")) else ""
    printed = _printed(sheets, order, issued, taught, own, {lesson["type"]["is"] for lesson in typed})
    witness = {"witness": "a correction of an earlier scan"}
    for values, confidence, details in ((taught, TAUGHT, witness), (printed, PRINTED, {})):
        for key, value in values.items():
            if isinstance(value, Value):
                page = next(page for page in scan.pages if page.number == value.sheet.number)
                box = page.upright.to_displayed(value.box)
                yield Finding(key, value.text, confidence, page.number, box, details)
            elif value:
                yield Finding(key, value, confidence, sheets[0].number, details=details)


def _printed(
    sheets: list[Sheet], order: str | None, issued: str, taught: Values, own: list[Lesson], titles: set[str]
) -> Values:
    title = kinds.kind(sheets[0], titles)
    name = str(taught["document_type"] or (title if isinstance(title, str) else title.text))
    total = None if name in WITHOUT_SUM else totals.total(totals.amounts(sheets))
    sum_ = taught["total"] if isinstance(taught["total"], Value) else total
    usual = next((lesson["currency"] for lesson in reversed(own) if lesson["currency"]), None)
    return {
        "document_type": title,
        "document_number": kinds.number(sheets[0], name),
        "total": total,
        "currency": payment.currency(sheets, sum_) or (usual if sum_ else None),
        "due_date": payment.due_date(sheets, order, issued) if name in PAID_LATER or total else None,
        "addressee": addressee.addressee(sheets[0]),
        "payee_iban": None if name in ("statement", "receipt") else payment.payee_iban(sheets),
    }
