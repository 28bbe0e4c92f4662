"""Putting documents into groups that seem to have one sender, by all that was found on them."""

from collections.abc import Iterable

from sortroom.findings import Finding
from sortroom.jobs import Group
from sortroom.plugin import Mark
from sortroom.work.toolkit import Toolkit


def keys(toolkit: Toolkit) -> list[str]:
    """Of the findings that are needed."""
    return ["logo", *(key for learner in toolkit.learners() if (key := learner.groups_by))]


def group(toolkit: Toolkit, marks: Iterable[Mark]) -> list[Group]:
    by_key: dict[str | None, list[Mark]] = {key: [] for key in ("printed_name", *keys(toolkit))}
    for mark in marks:
        by_key.get(mark.finding.key, []).append(mark)
    toolkit.step("loading groups")
    by_logo = toolkit.logo().group(by_key["logo"])
    alike = [[mark.document for mark in each] for each in by_logo]
    for learner in toolkit.learners():
        toolkit.step("loading groups")
        alike = learner.group(by_key.get(learner.groups_by, []), alike)
    logos = {mark.document: mark.finding for each in by_logo for mark in each}
    names = {mark.document: mark.finding for mark in by_key["printed_name"]}
    return [_described([*map(int, documents)], logos, names) for documents in alike]


def _described(documents: list[int], logos: dict[int, Finding], names: dict[int, Finding]) -> Group:
    votes: dict[str, float] = {}
    for found in (names[document] for document in documents if document in names):
        votes[found.value] = votes.get(found.value, 0) + found.confidence
    name = max(votes, key=votes.__getitem__, default="")
    first = max(documents, key=lambda d: (d in logos, d in names and names[d].value == name))
    return Group(sorted(documents, key=lambda d: d != first), name, logos.get(first), names.get(first))
