"""From a scan to the findings about its sender, reading no more of it than they need."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from sortroom import Finding, Page, Scan

from .identifiers import IBAN
from .knowledge import Knowledge
from .memory import Memory
from .reading import View, accounts, readings
from .verdict import Doubt, Fit, Verdict, fits, weigh

LATER_PAGES = 20  # that are searched for another sender's letterhead
LATER_SURE, LATER_CONFIDENCE = 0.95, 0.7


def findings(scan: Scan, knowledge: Knowledge) -> Iterator[Finding]:
    memory, page = knowledge.memory, scan.first_page
    logo = next((f for f in scan.findings if f.key == "sender" and "sample" in f.details), None)
    if logo and not _is_exact(logo) and logo.value not in memory.heads:
        reason = f"The logo is that of {logo.value}, but its small print or ornament differs."
        yield Finding("sender_objection", logo.value, 1, logo.page, logo.box, {"reason": reason})
        return
    if not memory.heads.keys() > memory.own:
        return
    sender, view = logo.value if logo else None, None
    if page.layer or not (logo and _stands_alone(logo, knowledge)):
        view, verdict = _judged(scan, knowledge, [logo.value] if logo else _marks(scan))
        if verdict.objection and logo:
            yield _doubt("sender_objection", verdict.objection, view)
            return
        if verdict.winner:
            sender = verdict.winner.sender
            yield _sender(verdict.winner, view, verdict.winner.chance)
        elif not logo:
            yield from (_doubt("sender_suggestion", doubt, view) for doubt in verdict.suggestions)
    if sender:
        yield from _new_account(scan, sender, knowledge, view)
        yield from _second_sender(scan.pages[scan.pages.index(page) + 1 :], sender, memory)


def _is_exact(logo: Finding) -> bool:
    """One that fits only with allowance for its small print or ornament may be a sister's."""
    return bool(logo.details.get("exact", True))


def _stands_alone(logo: Finding, knowledge: Knowledge) -> bool:
    return _is_exact(logo) and knowledge.trusts(logo.value, PurePath(logo.details["sample"]).name)


def _marks(scan: Scan) -> list[str]:
    marks = (f for f in scan.findings if f.key == "logo" and "sample" in f.details)
    return [f.value for f in marks if f.details.get("letterhead") and not f.details.get("own")]


def _judged(scan: Scan, knowledge: Knowledge, logos: list[str]) -> tuple[View, Verdict]:
    page, memory = scan.first_page, knowledge.memory
    glimpsed = {finding.value for finding in scan.findings if "sample" in finding.details}

    def lacks_logo(sender: str) -> bool:
        return sender not in glimpsed and knowledge.has_logo(sender)

    verdict = Verdict()
    for reading in readings(page):
        if verdict.hope < reading.least_hope:
            break
        view = View.of(page, reading.lines())
        verdict = weigh(view.head, fits(view.head, memory, logos), memory, logos, lacks_logo)
    return view, verdict


def _sender(fit: Fit, view: View, confidence: float) -> Finding:
    term = fit.comparison.agreeing
    details = {"witness": "its letterhead", "line": view.head.lines[term.line]}
    return Finding("sender", fit.sender, round(confidence, 3), view.page.number, view.box(term), details)


def _doubt(key: str, doubt: Doubt, view: View) -> Finding:
    details = {"reason": doubt.reason, "line": view.head.lines[doubt.term.line]}
    return Finding(key, doubt.sender, round(doubt.chance, 3), view.page.number, view.box(doubt.term), details)


def _new_account(scan: Scan, sender: str, knowledge: Knowledge, view: View | None) -> Iterator[Finding]:
    if knowledge.has_accounts(sender) or scan.first_page.layer:
        shown = accounts(scan)
    else:
        shown = (
            {t.key: (view.page.number, view.box(t)) for t in view.head.terms if t.kind == IBAN}
            if view
            else {}
        )
    for account, (page, box) in shown.items():
        if knowledge.is_new_account(account, sender):
            reason = (
                f"It has the IBAN {account.upper()}, which {sender} has never used. Check it before you pay."
            )
            yield Finding("sender_objection", sender, 1, page, box, {"reason": reason})


def _second_sender(later: Sequence[Page], sender: str, memory: Memory) -> Iterator[Finding]:
    """The first later page with another taught letterhead: the file may hold two senders' mail."""
    if not memory.heads.keys() - memory.own - {sender}:
        return
    for page in later[:LATER_PAGES]:
        view = View.of(page, readings(page)[0].lines())
        other = weigh(view.head, fits(view.head, memory, [sender]), memory).winner
        if other and other.sender != sender and other.chance >= LATER_SURE:
            yield _sender(other, view, LATER_CONFIDENCE)
            return
