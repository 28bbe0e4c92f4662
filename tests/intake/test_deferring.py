"""A scan that goes to review is moved before its date and its later pages are read."""

import pytest

from sortroom import Mailroom, operations
from sortroom.operations.confirming import Entry, confirm
from tests.letterhead.mail import BIRCH, Clerk, invoice
from tests.office import ADA

FILINGS = {
    "move": lambda room, id: operations.move(room, ADA, id, "finance", "Birchwood"),
    "teach": lambda room, id: operations.teach(room, ADA, id, "Birchwood", "finance"),
    "confirm": lambda room, id: confirm(room, ADA, id, Entry("Birchwood", "finance")),
}


@pytest.mark.parametrize("file", FILINGS.values(), ids=FILINGS)
def test_a_person_who_is_quicker_than_indexing_files_it_under_its_own_date(office, file):
    with Mailroom(office.config) as room:
        waiting = Clerk(room, office).receives(invoice(BIRCH))
        assert (waiting.status, waiting.document_date) == ("review", None)

        file(room, waiting.id)

        assert room.index.document(waiting.id).path.name.startswith("2024-03-14_Birchwood_")


def test_indexing_dates_it_and_analyze_does_so_at_once(office):
    path = office.drop("a.pdf", invoice(BIRCH))
    assert [report["date"] for report in office.json("analyze", path)] == ["2024-03-14"]

    row = office.drain()["a.pdf"]

    assert (row["status"], row["date"], row["date_source"]) == ("review", "2024-03-14", "document")
