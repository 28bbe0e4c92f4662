import csv
import io
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sortroom import operations
from sortroom.errors import SortroomError
from sortroom.index import search, spreadsheet
from tests.office import ADA


@pytest.fixture
def names(room, receive):
    receive("a.pdf", "Gebühren für das CAFÉ, March statement", "Bänk", "finance", "2024-03-04", iban="DE02")
    receive("b.pdf", "statement of the march; statement again, statement", "Bänk", "finance", "2024-03-31")
    receive("c.pdf", "delivery note for order A-17/b", "Freight", "logistics", "2024-04-01", iban="FR14")
    receive("unknown.pdf", "a statement " + "of many other words " * 200)
    return lambda *words, **filters: "".join(d.original_name[0] for d in room.index.search(*words, **filters))


def test_words_are_found_whatever_their_case_and_accents(names):
    assert names("cafe GEBUHREN") == names("Café") == names("cafe\u0301") == "a"
    assert names('"march statement"') in ("ab", "ba")
    assert names('"statement march"') == names("deliv") == names("cafe delivery") == names("!!!") == ""
    assert names("deliv*") == names("A-17/B") == names("freight") == names("fr14") == "c"
    assert names("unknown") == "u"


def test_results_are_ranked_and_have_snippets(names, room):
    assert names("statement") == "bau"
    assert room.index.search("cafe")[0].snippet == ("Gebühren für das ", "CAFÉ", ", March statement")


@pytest.mark.parametrize("words", ["", "pdf"])
def test_filters_mean_the_same_with_and_without_words(names, words):
    def found(**filters):
        return "".join(sorted(names(words, **filters)))

    assert (
        found(sender="bank") == found(department="FINANCE") == found(since="2024-03", until="2024-03") == "ab"
    )
    assert found(since=date(2024, 3, 31), until="2024") == "bc"
    assert found(status="review") == "u"
    assert found(findings={"iban": None}) == "ac"
    assert found(findings={"iban": "de02"}, sender="Bänk") == "a"
    assert found(sender="nobody") == found(since="2030") == found(findings={"iban": "x"}) == ""


def test_a_common_finding_filters_as_a_rare_one_does(names, monkeypatch):
    monkeypatch.setattr(search, "FEW_FINDINGS", 1)
    assert (names(findings={"iban": None}), names(findings={"iban": "FR14"})) == ("ca", "c")


def test_paging_goes_through_every_result_once(names, monkeypatch):
    monkeypatch.setattr(search, "WINDOW", 3)
    assert names() == "ucba"
    assert "".join(names("pdf", limit=2, offset=offset) for offset in (0, 2, 4)) == names("pdf", limit=None)
    assert sorted(names("pdf", limit=None)) == [*"abcu"]


def test_search_follows_a_correction(names, room):
    operations.move(room, ADA, room.index.search("delivery")[0].id, "legal", "Carrier")
    assert (
        names("delivery", department="legal"),
        names("delivery", department="logistics"),
        names("carrier"),
    ) == ("c", "", "c")


def test_a_bad_date_says_how_to_write_one(names):
    with pytest.raises(SortroomError, match="2024-03-14"):
        names(since="03/04/2024")


SYNTAX = st.sampled_from(
    [*"\"'*()-:^{}\\&|!<%_\0\udc80", " ", "AND", "NOT", "NEAR", "text:", "a", "é", "½", "中"]
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=80)
@given(st.lists(SYNTAX).map("".join) | st.text())
def test_whatever_is_typed_is_a_valid_query(names, typed):
    assert set(names(typed, findings={})) | set(names("a", sender=typed, findings={typed: typed})) <= set(
        "abcu"
    )


def test_csv_cannot_carry_a_formula(room, receive):
    receive('=HYPERLINK("x");@SUM(1).pdf', "-2+3 is the total")
    content = b"".join(spreadsheet.lines(room.index.records(room.index.search("total")))).decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(content))
    assert (row["original_name"], row["snippet"]) == ("'=HYPERLINK(\"x\");'@SUM(1).pdf", "'-2+3 is the total")


def test_counts_leave_out_a_status_that_no_document_has(room, receive):
    assert room.index.counts() == {}
    receive(content=b"twice"), receive(content=b"twice")
    assert room.index.counts() == {"duplicate": 1, "review": 1}
    receive(sender="Bank"), receive(sender="Bank")
    assert room.index.counts() == {"duplicate": 1, "filed": 2, "review": 1}
    assert room.index.counts("sender") == {"Bank": 2}


def test_a_search_within_departments_is_counted_sorted_and_offers_only_their_names(room, receive):
    receive("a.pdf", "rent", sender="Alder", department="finance", total="20.00")
    receive("b.pdf", "rent", sender="Quarry", department="finance", total="100.00")
    receive("c.pdf", "rent", sender="Payroll", department="hr", total="500.00")
    index, own = room.index, {"within": ["Finance"]}
    assert [index.names(key, **own) for key in ("sender", "department")] == [["Alder", "Quarry"], ["finance"]]
    assert [index.total(text, **own) for text in ("", "rent", "payroll")] == [2, 2, 0]
    assert [found.sender for found in index.search("rent", sort="total", **own)] == ["Quarry", "Alder"]
    assert index.search(within=[]) == []
