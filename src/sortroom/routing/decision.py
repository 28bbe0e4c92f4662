"""The decision: a pure function from the evidence to a place."""

from dataclasses import dataclass, replace
from pathlib import Path

from sortroom import templates
from sortroom.config import Config, Rule
from sortroom.names import safe_name, split_suffix
from sortroom.routing import rules
from sortroom.routing.evidence import Doubt, Evidence

FOLDERS = {"review": "review", "duplicate": "duplicates", "failed": "failed", "split": "originals"}
BY_LOGO = "logo"


@dataclass(frozen=True)
class Decision:
    status: str
    reason: str
    decided_by: str
    department: str | None = None
    sender: str | None = None
    confidence: float | None = None
    template: str | None = None


def decide(evidence: Evidence, config: Config) -> Decision:
    """The first rule that matches; else the first router that chooses; else the sender's department."""
    decision = _by_rules(evidence, config.rules) or _by_router(evidence) or _by_logo(evidence)
    sender = evidence.best("sender")
    return replace(decision, sender=sender.value, confidence=sender.confidence) if sender else decision


def _by_rules(evidence: Evidence, ordered: tuple[Rule, ...]) -> Decision | None:
    for number, rule in enumerate(ordered, 1):
        title = f"rule {number}" + (f" ({rule.name})" if rule.name else "")
        try:
            why = rules.why_it_matches(rule, evidence)
        except Doubt as doubt:
            return Decision("review", f"{title} could not be checked: {doubt}", title)
        if why is not None:
            status = "review" if rule.review else "filed"
            return Decision(status, f"{title}: {why}", title, rule.department, template=rule.path)
    return None


def _by_router(evidence: Evidence) -> Decision | None:
    try:
        evidence.values("department")
    except Doubt as doubt:
        return Decision("review", f"a plugin that chooses departments failed: {doubt}", "plugin")
    choice = evidence.best("department")
    title = f"plugin {choice.analyzer}" if choice else ""
    return Decision("filed", f"chosen by {title}", title, choice.value) if choice else None


def _by_logo(evidence: Evidence) -> Decision:
    try:
        evidence.values("sender")
    except Doubt as doubt:
        return Decision("review", f"the sender could not be checked: {doubt}", BY_LOGO)
    if sender := evidence.best("sender"):
        departments = sender.details.get("departments", ())
        if len(departments) == 1:
            return Decision("filed", f"recognised as {sender.value}", BY_LOGO, departments[0])
        where = " and ".join(departments) or "no department"
        return Decision("review", f"{sender.value} is taught under {where}", BY_LOGO)
    if guess := evidence.best("sender_suggestion"):
        why = guess.details.get("reason") or f"the logo of {guess.value} is only a weak match"
        return Decision("review", str(why), BY_LOGO)
    return Decision("review", "no taught logo was found", BY_LOGO)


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
