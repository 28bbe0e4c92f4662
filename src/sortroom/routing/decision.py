"""The decision: a pure function from the evidence to a place."""

from dataclasses import dataclass, replace
from pathlib import Path

from sortroom import templates
from sortroom.config import Config, Rule
from sortroom.findings import OBJECTION, PERSON, Finding, best
from sortroom.names import safe_name, split_suffix
from sortroom.routing import rules
from sortroom.routing.evidence import Doubt, Evidence
from sortroom.status import FOLDERS, By, Status

ARRIVED = "-arrived"  # after a date in a name, so that it does not pass for the document's own


@dataclass(frozen=True)
class Decision:
    status: Status
    reason: str
    decided_by: str
    department: str | None = None
    sender: str | None = None
    confidence: float | None = None
    template: str | None = None


def decide(evidence: Evidence, config: Config) -> Decision:
    """The first rule that matches; else the first router that chooses; else the sender's department."""
    senders = evidence.senders()
    decision = _by_rules(evidence, config.rules) or _by_router(evidence) or _by_sender(evidence)
    doubt = _disagreement(senders) or _objection(evidence, senders)
    if decision.department and not doubt:  # a scan that goes to review needs no further reason
        evidence.provide(OBJECTION)
        doubt = _objection(evidence, senders)
    if doubt:
        # Only a rule that asks nothing about the contents can still be trusted.
        return _by_rules(evidence, config.rules, origin_only=True) or Decision(Status.REVIEW, doubt, By.LOGO)
    if senders and (not decision.sender or senders[0].analyzer == PERSON):
        name = evidence.directory.spelled(senders[0].value)
        return replace(decision, sender=name, confidence=senders[0].confidence)
    return decision


def _disagreement(senders: list[Finding]) -> str | None:
    if len(senders) < 2:
        return None
    first, second = senders[:2]
    if first.page and second.page and first.page != second.page:
        return f"it starts as a letter from {first.value}, but page {second.page} is from {second.value}"
    one, other = (f.details.get("witness") or f.analyzer for f in (first, second))
    return f"{one} says that it is from {first.value}, but {other} says {second.value}"


def _objection(evidence: Evidence, senders: list[Finding]) -> str | None:
    objection = best(evidence.findings, OBJECTION)
    if not objection or not objection.value or (senders and senders[0].analyzer == PERSON):
        return None
    return str(
        objection.details.get("reason") or f"{objection.analyzer} doubts that it is from {objection.value}"
    )


def _by_rules(evidence: Evidence, ordered: tuple[Rule, ...], *, origin_only: bool = False) -> Decision | None:
    for number, rule in enumerate(ordered, 1):
        title = f"rule {number}" + (f" ({rule.name})" if rule.name else "")
        try:
            why = rules.why_it_matches(rule.when, evidence)
        except Doubt as doubt:
            return Decision(Status.REVIEW, f"{title} could not be checked: {doubt}", title)
        if why is not None and origin_only and rules.finding_keys(rule):
            return None
        if why is not None:
            return _outcome(rule, title, f"{title}: {why}", evidence)
    return None


def _outcome(rule: Rule, title: str, why: str, evidence: Evidence) -> Decision:
    name = evidence.directory.spelled(rule.sender) if rule.sender else None
    if rule.review:
        return Decision(Status.REVIEW, why, title, sender=name)
    departments = (
        [rule.department] if rule.department else _departments(Finding("sender", name or ""), evidence)
    )
    if len(departments) != 1:
        return Decision(Status.REVIEW, f"{why}, but {_homeless(name or '', departments)}", title, sender=name)
    return Decision(Status.FILED, why, title, departments[0], name, template=rule.path)


def _homeless(name: str, departments: list[str]) -> str:
    return f"{name} is taught under {' and '.join(departments) or 'no department'}"


def _by_router(evidence: Evidence) -> Decision | None:
    try:
        evidence.values("department")
    except Doubt as doubt:
        return Decision(Status.REVIEW, f"a plugin that chooses departments failed: {doubt}", "plugin")
    choice = evidence.best("department")
    title = f"plugin {choice.analyzer}" if choice else ""
    return Decision(Status.FILED, f"chosen by {title}", title, choice.value) if choice else None


def _by_sender(evidence: Evidence) -> Decision:
    try:
        evidence.values("sender")
    except Doubt as doubt:
        return Decision(Status.REVIEW, f"the sender could not be checked: {doubt}", By.LOGO)
    if found := evidence.best("sender"):
        name, departments = evidence.directory.spelled(found.value), _departments(found, evidence)
        if len(departments) == 1:
            named = (f for f in evidence.findings if f.key == "sender" and f.value == found.value)
            by = " and ".join(dict.fromkeys(str(w) for f in named if (w := f.details.get("witness"))))
            return Decision(
                Status.FILED, f"recognised as {name}{by and f' by {by}'}", By.LOGO, departments[0]
            )
        return Decision(Status.REVIEW, _homeless(name, departments), By.LOGO)
    if guess := evidence.best("sender_suggestion"):
        why = guess.details.get("reason") or f"the logo of {guess.value} is only a weak match"
        return Decision(Status.REVIEW, str(why), By.LOGO)
    return Decision(Status.REVIEW, "no taught logo or letterhead was found", By.LOGO)


def _departments(found: Finding, evidence: Evidence) -> list[str]:
    """Those of the sender's record or, if it has none, the one that the analyzer gave."""
    if sender := evidence.directory.named(found.value):
        return sender.departments
    return [safe_name(str(given))] if (given := found.details.get("department")) else []


def destination(decision: Decision, evidence: Evidence, config: Config) -> Path:
    """Where the file should go. Filing adds a counter if the name is taken."""
    origin = evidence.origin
    if decision.department is None:
        folder = FOLDERS[Status.REVIEW if decision.status == Status.WAITING else decision.status]
        return Path(getattr(config, folder), safe_name(origin.name))

    def finding(key: str) -> str:
        found = evidence.best(key)
        return found.value if found else ""

    date, source = evidence.date()
    values = {
        "date": date + ARRIVED * (source == "arrival"),
        "date_source": source,
        "year": date[:4],
        "month": date[5:7],
        "day": date[8:],
        "sender": decision.sender or "",
        "department": decision.department,
        "name": origin.name,
        "stem": split_suffix(origin.name)[0],
        "inbox": origin.inbox,
        "subfolder": origin.subfolder,
    }
    template = decision.template or config.path
    values |= {key: finding(key) if key in template else "" for key in ("document_date", "stamp_date")}
    try:
        inside = templates.render(template, values, finding)
    except Exception:  # it passed its check but fails on these values; the department is still right
        inside = Path(safe_name(origin.name))
    return config.departments / safe_name(decision.department) / inside
