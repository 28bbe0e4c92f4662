"""From a scan to one finding for each field: structured data, else what was taught, else the print."""

from collections.abc import Iterator, Mapping

from sortroom import Finding, Scan

from . import addressee, kinds, learning, payment, structured, totals
from .paper import Value, sheets_of

PRINTED, TAUGHT = 0.9, 0.95  # confidences, below that of structured data
PAID_LATER = ("invoice", "reminder")
WITHOUT_SUM = ("letter", "statement")


def findings(scan: Scan, order: str | None, lessons: Mapping[str, list[learning.Lesson]]) -> list[Finding]:
    found: dict[str, Finding] = {}
    for finding in structured.findings(scan):
        found.setdefault(finding.key, finding)
    if not scan.einvoice:
        for finding in _printed(scan, order, lessons):
            found.setdefault(finding.key, finding)
    return [*found.values()]


def _printed(
    scan: Scan, order: str | None, lessons: Mapping[str, list[learning.Lesson]]
) -> Iterator[Finding]:
    def finding(key: str, value: Value | str, confidence: float = PRINTED) -> Finding:
        details = {"witness": "a correction of an earlier scan"} if confidence == TAUGHT else {}
        if isinstance(value, str):
            return Finding(key, value, confidence, sheets[0].number, details=details)
        page = next(page for page in scan.pages if page.number == value.sheet.number)
        return Finding(
            key, value.text, confidence, page.number, page.upright.to_displayed(value.box), details
        )

    if not (sheets := sheets_of(scan)):
        return
    own = lessons.get(sender.value, []) if (sender := scan.best("sender")) else []
    every = [lesson for each in lessons.values() for lesson in each if "type" in lesson]
    taught: dict[str, Value | str | None] = {
        key: learning.placed(key, sheets, order, own) for key in learning.PLACED
    }
    taught["document_type"] = learning.kind(sheets[0], own, every) if every else None
    yield from (finding(key, value, TAUGHT) for key, value in taught.items() if value)
    title = kinds.kind(sheets[0], {lesson["type"]["is"] for lesson in every})
    name = str(taught["document_type"] or (title if isinstance(title, str) else title.text))
    total = None if name in WITHOUT_SUM else totals.total(totals.amounts(sheets))
    sum_ = taught["total"] if isinstance(taught["total"], Value) else total
    issued = found.value if (found := scan.best("document_date")) else ""
    usual = next((lesson["currency"] for lesson in reversed(own) if lesson["currency"]), None)
    printed = {
        "document_type": title,
        "document_number": kinds.number(sheets[0], name),
        "total": total,
        "currency": payment.currency(sheets, sum_) or (usual if sum_ else None),
        "due_date": payment.due_date(sheets, order, issued) if name in PAID_LATER or total else None,
        "addressee": addressee.addressee(sheets[0]),
        "payee_iban": None if name in ("statement", "receipt") else payment.payee_iban(sheets),
    }
    yield from (finding(key, value) for key, value in printed.items() if value)
