"""The decision: a pure function from the evidence to a place."""

from dataclasses import dataclass, replace
from pathlib import Path

from sortroom import templates
from sortroom.config import Config, Rule
from sortroom.findings import Finding
from sortroom.names import safe_name, split_suffix
from sortroom.routing import rules
from sortroom.routing.evidence import Doubt, Evidence
from sortroom.status import FOLDERS, By, Status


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
    if len(senders) > 1:  # only a rule that asks nothing about the contents can still be trusted
        return _by_rules(evidence, config.rules, origin_only=True) or _disagreement(senders)
    decision = _by_rules(evidence, config.rules) or _by_router(evidence) or _by_sender(evidence)
    for sender in senders:
        return replace(
            decision, sender=evidence.directory.spelled(sender.value), confidence=sender.confidence
        )
    return decision


def _disagreement(senders: list[Finding]) -> Decision:
    first, second = senders[:2]
    if first.analyzer == second.analyzer and first.page != second.page:
        why = f"it starts as a letter from {first.value}, but page {second.page} is from {second.value}"
    else:
        why = (
            f"{first.analyzer} says that it is from {first.value}, but {second.analyzer} says {second.value}"
        )
    return Decision(Status.REVIEW, why, By.LOGO)


def _by_rules(evidence: Evidence, ordered: tuple[Rule, ...], *, origin_only: bool = False) -> Decision | None:
    for number, rule in enumerate(ordered, 1):
        title = f"rule {number}" + (f" ({rule.name})" if rule.name else "")
        try:
            why = rules.why_it_matches(rule, evidence)
        except Doubt as doubt:
            return Decision(Status.REVIEW, f"{title} could not be checked: {doubt}", title)
        if why is not None and origin_only and rules.finding_keys(rule):
            return None
        if why is not None:
            status = Status.REVIEW if rule.review else Status.FILED
            return Decision(status, f"{title}: {why}", title, rule.department, template=rule.path)
    return None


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
            return Decision(Status.FILED, f"recognised as {name}", By.LOGO, departments[0])
        where = " and ".join(departments) or "no department"
        return Decision(Status.REVIEW, f"{name} is taught under {where}", By.LOGO)
    if guess := evidence.best("sender_suggestion"):
        why = guess.details.get("reason") or f"the logo of {guess.value} is only a weak match"
        return Decision(Status.REVIEW, str(why), By.LOGO)
    return Decision(Status.REVIEW, "no taught logo was found", By.LOGO)


def _departments(found: Finding, evidence: Evidence) -> list[str]:
    """Those of the sender's record or, if it has none, the one that the analyzer gave."""
    if sender := evidence.directory.named(found.value):
        return sender.departments
    return [safe_name(str(given))] if (given := found.details.get("department")) else []


def destination(decision: Decision, evidence: Evidence, config: Config) -> Path:
    """Where the file should go. Filing adds a counter if the name is taken."""
    origin = evidence.origin
    if decision.department is None:
        return Path(getattr(config, FOLDERS[decision.status]), safe_name(origin.name))

    def finding(key: str) -> str:
        found = evidence.best(key)
        return found.value if found else ""

    date = evidence.date()[0]
    values = {
        "date": date,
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
