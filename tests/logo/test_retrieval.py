from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.logo.office import Office
from benchmarks.logo.stationery import faxed, letter, photocopied
from sortroom.plugin import Mark
from sortroom.specimens import logo

CEDAR, DAMSON = logo("Cedar Clinic"), logo("Damson Foods")


@pytest.fixture(scope="module")
def marks(taught: Office) -> list[Mark]:
    """The marks of documents 0 to 9, whose files are gone."""
    pages = [letter(CEDAR), faxed(letter(CEDAR, 0.9)), letter(CEDAR).rotate(180)]
    pages += [letter(DAMSON), photocopied(letter(DAMSON))]
    pages += [letter(logo("Elm Energy")), letter(None), letter(logo("Alder Bank"))]
    pages += [letter(logo("Example Works"))] * 2
    return [
        Mark(document, Path("gone.tif"), finding)
        for document, page in enumerate(pages)
        for finding in taught.findings(page)
        if finding.key == "logo"
    ]


def search(office: Office, name: str, marks: list[Mark]) -> set[int]:
    with office.open(letter(logo(name))) as scan:
        return {document for document, _ in office.analyzer.find(scan, None, iter(marks))}


def test_recurring_unknown_logos_are_grouped_and_the_own_logo_is_not(taught, marks):
    groups = taught.analyzer.group(iter(marks))
    assert [{mark.document for mark in group} for group in groups] == [{0, 1, 2}, {3, 4}]


@pytest.mark.parametrize(
    ("name", "found"), [("Cedar Clinic", {0, 1, 2}), ("Alder Bank", {7}), ("Fir", set())]
)
def test_search_finds_a_logo_whether_or_not_it_was_taught(taught, marks, name, found):
    assert search(taught, name, marks) == found


def test_signatures_of_another_format_are_passed_over(taught, marks):
    foreign = [replace(mark, finding=replace(mark.finding, data=b"\xff" * 400)) for mark in marks]
    assert search(taught, "Cedar Clinic", foreign) == set()
    assert taught.analyzer.group(foreign) == []
