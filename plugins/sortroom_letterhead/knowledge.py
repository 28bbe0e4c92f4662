"""What a confirmed scan teaches, and all that has been taught."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from sortroom import Box, Lesson, Scan, fold, is_stock_word

from .letterhead import LEAST_LINES, Letterhead, blurred
from .memory import Memory
from .reading import View, accounts, readings

NAMED = 0.7  # the weight of a word that is in the name which a person gave the sender
LEAST_NAME = 0.3  # the weight from which a word may be a name
DESCRIBED = 3  # lines, those with the heaviest terms
COMMON_ACCOUNT = 2  # other senders that have shown an IBAN: it is then the addressee's


def study(scan: Scan, box: Box | None) -> dict[str, Any] | None:
    page = scan.first_page
    view = View.of(page, readings(page)[-1].lines())
    if len(view.rows) < LEAST_LINES:
        return None
    name = view.head.name

    def is_bare(mark: Box) -> bool:
        return bool(name and name.weight >= LEAST_NAME and not view.box(name).touches(mark))

    known = (f for f in scan.findings if f.key == "logo" and "sample" in f.details)
    bare = [PurePath(f.details["sample"]).name for f in known if f.box and is_bare(f.box)]
    more = {"accounts": [*accounts(scan)], "is_chosen": bool(box and not is_bare(box)), "bare": bare}
    return view.head.as_json() | more


def describe(knowledge: dict[str, Any]) -> list[str]:
    head = Letterhead.from_json(knowledge)
    lines = [*dict.fromkeys(head.lines[term.line] for term in head.terms)][:DESCRIBED]
    return [
        *(f"the line “{line}”" for line in lines),
        *(f"the IBAN {each.upper()}" for each in knowledge["accounts"]),
    ]


class Knowledge:
    def __init__(self) -> None:
        self.memory = Memory()
        self._lessons: dict[str, list[Lesson]] = {}
        self._payees: dict[str, set[str]] = {}

    def recall(self, lessons: Sequence[Lesson]) -> None:
        before, self._lessons, self._payees = self._lessons, defaultdict(list), defaultdict(set)
        for lesson in lessons:
            self._lessons[lesson.sender].append(lesson)
            for account in lesson.knowledge["accounts"]:
                self._payees[account].add(lesson.sender)
        self.memory.own = {lesson.sender for lesson in lessons if lesson.own}
        for sender in before.keys() | self._lessons.keys():
            if (now := self._lessons.get(sender, [])) != before.get(sender):
                self.memory.remember(sender, [_named(Letterhead.from_json(n.knowledge), sender) for n in now])

    def trusts(self, sender: str, sample: str) -> bool:
        """Whether a logo needs no second witness: a person chose it, and no name stood apart from it."""
        lessons = self._lessons.get(sender, ())
        if cut := [lesson.knowledge["is_chosen"] for lesson in lessons if lesson.sample == sample]:
            return any(cut)
        return not any(sample in lesson.knowledge["bare"] for lesson in lessons)

    def has_logo(self, sender: str) -> bool:
        """Whether each confirmed scan had one."""
        return all(lesson.sample for lesson in self._lessons.get(sender, ()))

    def has_accounts(self, sender: str) -> bool:
        return any(lesson.knowledge["accounts"] for lesson in self._lessons.get(sender, ()))

    def is_new_account(self, account: str, sender: str) -> bool:
        payees = self._payees.get(account, set())
        is_known = sender in payees or len(payees) >= COMMON_ACCOUNT or payees & self.memory.own
        return sender in self._lessons and not is_known


def _named(head: Letterhead, sender: str) -> Letterhead:
    words = {blurred(word) for word in re.findall(r"[^\W\d_]{3,}", fold(sender)) if not is_stock_word(word)}
    terms = (
        term._replace(weight=max(term.weight, NAMED)) if term.key in words else term for term in head.terms
    )
    return replace(head, terms=tuple(sorted(terms, key=lambda term: -term.weight)))
