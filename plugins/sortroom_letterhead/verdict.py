"""From a letterhead, and what its logo says, to a sender or to the reason for asking a person."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from rapidfuzz.distance.Levenshtein import distance

from .blocks import has_legal_form
from .comparing import Comparison, compare, likeness
from .identifiers import COMPANY, VAT
from .letterhead import LEAST_LINES, Letterhead, Term
from .memory import Memory
from .model import Weights, chance, shipped

# The chance that files a page, and a sheet without its logo, which may be a sister's on the same form.
SURE, SURE_ALONE = 0.8, 0.9
# Chances that a page is a sender's: enough to rival another; to be suggested; if next to nothing was read.
RIVAL, LIKELY, UNREAD = 0.5, 0.2, 0.1
# The weight of a name that is missing, and of another in its place, that contradicts a logo. It doubles if
# the sender's chief name is there all the same.
REPLACED = 0.25
SWAPPED = 1 / 3  # the same where only words speak. On real invoices, a sender's own reach 0.25
SAME_OFFICE, SAME_LINE, SAME_PLACE = 0.1, 0.85, 1.0  # an identifier's weight; likeness; inches
ELSEWHERE = 0.1  # the chance below which other identifiers contradict a logo
MISREAD = {VAT: 0, COMPANY: 2}  # digits that may differ; only a VAT number has a check digit
OWN_NUMBER = 0.4  # weight from which a VAT or company number is taken for the sender's


@dataclass(frozen=True)
class Fit:
    """Of a page to the closest of a sender's letterheads."""

    sender: str
    chance: float
    comparison: Comparison


@dataclass(frozen=True)
class Doubt:
    sender: str
    chance: float
    term: Term
    reason: str


@dataclass(frozen=True)
class Verdict:
    winner: Fit | None = None
    objection: Doubt | None = None
    """To the logo's sender."""
    suggestions: tuple[Doubt, ...] = ()
    hope: float = 0
    """From 0 to 1, that a fuller reading would change it."""


def fits(
    page: Letterhead, memory: Memory, also: Collection[str] = (), pairs: Weights | None = None
) -> list[Fit]:
    """Best first."""
    senders = dict.fromkeys([*memory.candidates(page), *filter(memory.heads.__contains__, also)])
    weights = pairs or shipped().pairs
    every = (
        [Fit(s, chance(weights, c.cues), c) for c in compare(page, s, memory)] for s in senders if page.terms
    )
    return sorted((max(each, key=lambda fit: fit.chance) for each in every), key=lambda fit: -fit.chance)


def weigh(
    page: Letterhead,
    ranked: list[Fit],
    memory: Memory,
    logos: Collection[str] = (),
    lacks_logo: Callable[[str], bool] = lambda sender: False,
) -> Verdict:
    """`logos` are the senders whose logos stand in the letterhead."""
    if not ranked:
        return Verdict(hope=UNREAD * (len(page.lines) < LEAST_LINES))
    best, rivals = ranked[0], [fit for fit in ranked[1:] if fit.chance >= RIVAL]
    line = page.lines[best.comparison.agreeing.line]
    if best.chance < (SURE if page.is_slip or best.sender in logos else SURE_ALONE):
        marked = (fit for fit in ranked if fit.sender in logos)
        objection = next(filter(None, (contradiction(page, fit, memory) for fit in marked)), None)
        weak = tuple(_weakness(page, fit) for fit in ranked if fit.chance >= LIKELY)
        return Verdict(None, objection, weak, bool(objection) if logos else best.chance)
    if rivals and not (best.sender in logos and all(rival.sender not in logos for rival in rivals)):
        reason = f"The letterhead fits both {best.sender} and {rivals[0].sender}."
    elif logos and best.sender not in logos:
        reason = f"The logo is that of {min(logos)}, but the line “{line}” speaks for {best.sender}."
    elif other := _other_number(page, best, memory) or _other_company(page, best, memory):
        return Verdict(None, other, (other,), hope=1)
    elif not (page.is_slip or logos) and best.comparison.cues["swapped"] >= SWAPPED:
        strange = page.lines[best.comparison.strange.line]
        reason = f"It looks like mail from {best.sender}, but “{strange}” stands in place of its name."
    elif lacks_logo(best.sender) and not (page.is_slip or _is_stationery(best.comparison)):
        reason = f"It names {best.sender}, but has neither its logo nor its telephone, domain or numbers."
    else:
        return Verdict(best)
    doubts = tuple(Doubt(fit.sender, fit.chance, fit.comparison.agreeing, reason) for fit in (best, *rivals))
    return Verdict(None, doubts[0], doubts, hope=1)


def _is_stationery(comparison: Comparison) -> bool:
    """A name may be the addressee's, or in the text. Not so an identifier, or a line in its old place."""
    cues = comparison.cues
    return cues["best identifier"] >= SAME_OFFICE or (
        cues["same line"] >= SAME_LINE and cues["moved"] <= SAME_PLACE
    )


def contradiction(page: Letterhead, fit: Fit, memory: Memory) -> Doubt | None:
    """Why a page that shows a sender's logo is somebody else's."""
    cues = fit.comparison.cues
    # A sister's name is not new, but swapped, if the sender's own pages mention it.
    is_renamed = max(cues["replaced"], cues["swapped"]) >= REPLACED * (1 + cues["their name"])
    is_elsewhere = cues["other identifier"] >= OWN_NUMBER and fit.chance < ELSEWHERE
    if is_renamed or is_elsewhere:
        strange = fit.comparison.strange
        reason = f"The logo is that of {fit.sender}, but the letterhead says “{page.lines[strange.line]}”."
        return Doubt(fit.sender, fit.chance, strange, reason)
    return _other_number(page, fit, memory) or _other_company(page, fit, memory)


def _other_company(page: Letterhead, fit: Fit, memory: Memory) -> Doubt | None:
    """A sister at the same address differs only in the name over it. A chain's tills print each branch's."""
    head, term = fit.comparison.matched
    ours, theirs = page.company_over(fit.comparison.agreeing), head.company_over(term)
    if page.is_slip or not (ours and theirs):
        return None
    known = [
        t.key for each in memory.heads[fit.sender] for t in each.terms if has_legal_form(each.lines[t.line])
    ]
    if (
        likeness([t.key for t in ours], known).any()
        or likeness([t.key for t in theirs], [*page.weights]).any()
    ):
        return None
    reason = f"It looks like mail from {fit.sender}, but is headed “{page.lines[ours[0].line]}”."
    return Doubt(fit.sender, fit.chance, ours[0], reason)


def _other_number(page: Letterhead, fit: Fit, memory: Memory) -> Doubt | None:
    """Sister companies share all else. A company number of another length is from another register."""
    known = [term for head in memory.heads[fit.sender] for term in head.terms if term.kind in MISREAD]
    for ours in (term for term in page.terms if term.kind in MISREAD and term.weight >= OWN_NUMBER):
        peers = [t for t in known if t.kind == ours.kind and (t.kind == VAT or len(t.key) == len(ours.key))]
        is_seen = any(distance(a.key, b.key) <= MISREAD[b.kind] for a in page.terms for b in peers)
        if not is_seen and any(memory.claim(term, fit.sender) >= OWN_NUMBER for term in peers):
            line = page.lines[ours.line]
            reason = f"It looks like mail from {fit.sender}, but has another {ours.kind}: “{line}”."
            return Doubt(fit.sender, fit.chance, ours, reason)
    return None


def _weakness(page: Letterhead, fit: Fit) -> Doubt:
    strange, resembles = fit.comparison.strange, f"The letterhead resembles that of {fit.sender}, but"
    if fit.comparison.cues["new"] > RIVAL:
        return Doubt(fit.sender, fit.chance, strange, f"{resembles} “{page.lines[strange.line]}” is new.")
    return Doubt(fit.sender, fit.chance, fit.comparison.agreeing, f"{resembles} not closely enough.")
