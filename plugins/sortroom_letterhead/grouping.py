"""Putting scans from unknown senders into groups, by their letterheads and their logos."""

from collections import defaultdict

from .letterhead import Letterhead
from .memory import Memory
from .verdict import RIVAL, contradiction, fits

REMEMBERED = 3  # letterheads of a group with which later scans are compared


def group(heads: dict[int, Letterhead], alike: list[list[int]]) -> list[list[int]]:
    """Each scan joins the group that its words fit or, unless they contradict it, one with its logo."""
    memory, groups = Memory(), defaultdict[str, list[int]](list)
    logo_of = {document: number for number, documents in enumerate(alike) for document in documents}
    with_logo: dict[int | None, list[str]] = defaultdict(list)
    for document in dict.fromkeys([*logo_of, *heads]):
        marked = with_logo[logo_of[document]] if document in logo_of else []
        name = _group_for(heads.get(document), memory, marked) or str(document)
        groups[name].append(document)
        marked += [name] * (name not in marked)
        if document in heads and len(known := memory.heads.get(name, [])) < REMEMBERED:
            memory.remember(name, [*known, heads[document]])
    return sorted((each for each in groups.values() if len(each) > 1), key=len, reverse=True)


def _group_for(head: Letterhead | None, memory: Memory, marked: list[str]) -> str | None:
    if head is None:
        return next(iter(marked), None)
    ranked = fits(head, memory, marked)
    near = (fit for fit in ranked if fit.chance >= RIVAL or fit.sender in marked)
    unread = (name for name in marked if name not in memory.heads)
    return next((fit.sender for fit in near if not contradiction(head, fit, memory)), next(unread, None))
