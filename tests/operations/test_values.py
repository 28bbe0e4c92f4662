"""A correction outranks what was found, wherever values are read."""

import csv
import io

import pytest

from sortroom import operations
from sortroom.errors import SortroomError
from sortroom.index import spreadsheet
from tests.office import ADA, only
from tests.pages.files import text_pdf

TOTALS = """
import re, click
from sortroom import Analyzer, Finding, Mailroom, User, hookimpl, operations

class Total(Analyzer):
    name, needs = "total", ("text",)
    def analyze(self, scan):
        return [Finding("total", number) for number in re.findall(r"Total (\\d+)", scan.text)]

@click.command()
@click.argument("id", type=int)
@click.pass_obj
def paid(load, id):
    with Mailroom(load()) as room:
        operations.set_value(room, User.local(), id, "paid", "yes")

@hookimpl
def sortroom_analyzers():
    return [Total]

@hookimpl
def sortroom_commands():
    return [paid]
"""


def test_search_and_exports_see_only_the_corrected_value_until_it_is_undone(room, receive):
    id = receive(sender="Bank", date="2024-03-04", total="100").id

    def seen():
        [row] = csv.DictReader(
            io.StringIO(
                b"".join(spreadsheet.lines(room.index.records(room.index.search()))).decode("utf-8-sig")
            )
        )
        by_word = [word for word in ("2024-03-04", "2021-12-24", "100", "250") if room.index.search(word)]
        by_finding = [total for total in ("100", "250") if room.index.search(findings={"total": total})]
        return row["document_date"], by_word, by_finding

    before = seen()
    operations.set_value(room, ADA, id, "date", "2021-12-24")
    operations.set_value(room, ADA, id, "total", "250")

    assert seen() == ("2021-12-24", ["2021-12-24", "250"], ["250"])
    totals = [f for f in room.index.describe(id)["findings"] if f["key"] == "total"]
    assert [(f["value"], f["details"].get("by"), f["overruled"]) for f in totals] == [
        ("250.00", "ada", False),
        ("100", None, True),
    ]
    operations.undo(room, ADA), operations.undo(room, ADA)
    assert seen() == before == ("2024-03-04", ["2024-03-04", "100"], ["100"])


def test_an_empty_value_says_that_there_is_none(room, receive):
    id = receive(sender="Bank", date="2024-03-04", stamp_date="2024-03-09").id
    [document] = operations.set_value(room, ADA, id, "document_date", "").documents
    assert (document.document_date, document.path.name) == (None, "2024-03-09_Bank_scan.pdf")
    assert room.index.search(findings={"document_date": None}) == []


def test_a_value_that_is_not_in_the_name_leaves_the_file_where_staff_put_it(room, receive):
    document = receive(sender="Bank")
    document.path.rename(renamed := document.path.with_name("urgent.pdf"))
    operations.relink(room, ADA)
    assert operations.set_value(room, ADA, document.id, "paid", "yes").documents[0].path == renamed
    assert (
        operations.set_value(room, ADA, document.id, "sender", "Shop")
        .documents[0]
        .path.name.endswith("_Shop_scan.pdf")
    )


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("stamp_date", "31/4/24", "not a date"),
        ("text", "x", "cannot be set"),
        ("", "x", "A key has"),
        ("sender", "a/b", "folder's name"),
    ],
)
def test_a_value_that_cannot_be_used_is_refused(room, receive, key, value, message):
    with pytest.raises(SortroomError, match=message):
        operations.set_value(room, ADA, receive().id, key, value)


def test_rules_and_paths_follow_a_correction_that_no_analyzer_overwrites(office):
    rules = [
        {"when": {"total": {"more_than": 5000}}, "department": "approvals"},
        {"when": {"total": {}}, "department": "finance"},
    ]
    office.configure(settings=only("text"), rules=rules, path="{{ finding('total') }}")
    office.plugin("total", TOTALS)
    office.drop("a.pdf", text_pdf(["Total 9000"]))
    office.drain()

    office.run("set", 1, "total", "-90")
    assert list(office.files("departments")) == ["approvals/-90.00.pdf"]
    office.run("reanalyze", "--move", "--analyzer", "total")
    assert list(office.files("departments")) == ["finance/-90.00.pdf"]

    office.run("paid", 1)
    assert len(office.json("search", "--finding", "paid=yes")) == 1
    assert office.rows("SELECT value FROM findings WHERE key = 'total' AND NOT overruled") == [
        {"value": "-90.00"}
    ]
