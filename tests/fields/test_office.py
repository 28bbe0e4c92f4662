"""Fields in search, rules and corrections, and the same paper scanned twice."""

import pytest

from sortroom import SortroomError, operations
from tests.letterhead.mail import BIRCH, QUILL
from tests.office import ADA, FILE_ALL, only
from tests.pages.files import text_pdf

SETTINGS = only("letterhead", "logo", "timestamp", "text", "fields")


def bill(number, *lines, day="14 March 2024", title="INVOICE", head=BIRCH):
    return text_pdf(
        [
            *head,
            " ",
            title,
            f"Invoice number {number}",
            f"Date: {day}",
            "Thank you for your custom, and do come again",
            *lines,
        ]
    )


def test_numbers_and_dates_compare_as_such_and_absence_can_be_asked_for(room, receive):
    small, large, paid = (
        receive(total=total, due_date=due).id
        for total, due in (("99.00", "2024-03-31"), ("1250.00", "2024-04-01"), ("100.50", "2024-03-02"))
    )
    operations.set_value(room, ADA, paid, "paid", "yes")

    def found(*filters):
        return {document.id for document in room.index.search(findings=filters)}

    assert found("total>100") == {large, paid}
    assert found("total>100", "!paid") == found("due_date>2024-03") == found("total=1250") == {large}
    assert found("total<=100,5", "due_date<=2024-03-31") == {small, paid}
    assert found("paid!=yes") == {small, large}
    for typed in ("total>lots", "total>1,250", ">5", "total=>5", "due_date<2024-13"):
        with pytest.raises(SortroomError):
            found(typed)


def test_rules_route_by_type_with_not_and_any_and_exports_carry_the_fields(office):
    large = {"any": [{"total": {"more_than": 1000}}, {"document_date": {"less_than": "2024-01-01"}}]}
    rules = [
        {"when": {"document_type": "invoice", "not": large}, "department": "finance"},
        {"when": {"document_type": "invoice"}, "department": "approvals"},
        {"when": {"not": {"document_type": "invoice"}}, "department": "legal"},
    ]
    office.configure(settings=SETTINGS, rules=rules)
    office.drop("a.pdf", bill(101, "Total 99.00")), office.drop("b.pdf", bill(102, "Total 1,200.00"))
    (
        office.drop("c.pdf", bill(103, "Total 5.00", day="2 May 2023")),
        office.drop("d.pdf", bill(104, title="CONTRACT")),
    )

    rows = office.drain()

    assert [rows[f"{n}.pdf"]["department"] for n in "abcd"] == ["finance", "approvals", "approvals", "legal"]
    header, row = office.run(
        "search", "--finding", "total>1000", "--column", "paid", "--csv"
    ).stdout.splitlines()
    assert (
        dict(zip(header.split(",")[::-1], row.split(",")[::-1], strict=False)).items()
        >= {"total": "1200.00", "paid": ""}.items()
    )
    assert office.rows("SELECT number FROM findings WHERE key = 'total' AND number > 100") == [
        {"number": 1200}
    ]


def test_corrections_teach_a_senders_field_and_a_type_of_ones_own_until_undone(office):
    office.configure(settings=SETTINGS)
    (taught := office.root / "taught.pdf").write_bytes(bill(100))
    office.run("learn", taught, "--sender", "Birchwood", "--department", "finance")

    def received(number, *lines, **options):
        office.drop(
            f"{number}.pdf", bill(number, f"Total {number}.00", f"Your share {number}.50", *lines, **options)
        )
        id = office.drain()[f"{number}.pdf"]["id"]
        return next(found for found in office.json("search") if found["id"] == id)

    office.run("set", received(101)["id"], "total", "101,50")
    assert (received(102)["total"], received(103, head=QUILL)["total"]) == ("102.50", "103.00")
    office.run("undo")
    assert received(104)["total"] == "104.00"

    office.run("set", received(105, title="PACKING LIST", head=QUILL)["id"], "document_type", "shipment")
    assert received(106, title="PACKING LIST", head=QUILL)["document_type"] == "shipment"
    assert received(107, title="CONTRACT", head=QUILL)["document_type"] == "contract"


def test_a_second_scan_waits_beside_the_first_but_next_months_invoice_does_not(office):
    office.configure(settings=SETTINGS, rules=FILE_ALL)
    office.drop("first.pdf", bill(101, "Total 99.00"))
    first = office.drain()["first.pdf"]["id"]
    office.drop("again.pdf", bill(101, "Total 99.00", "a speck"))
    office.drop("next.pdf", bill(102, "Total 99.00", day="14 April 2024"))
    office.drop("same day.pdf", bill(103, "Total 99.00"))

    rows = office.drain()

    assert {name for name, row in rows.items() if row["status"] == "review"} == {"again.pdf"}
    again = office.json("show", rows["again.pdf"]["id"])
    assert f"second scan of document {first}" in again["reason"]
    assert [(link["kind"], link["target_id"]) for link in again["links"]] == [("first_scan", first)]
    office.run("retry", again["id"])
    assert office.drain()["again.pdf"]["status"] == "filed"


def test_a_day_of_arrival_shows_in_the_name_and_a_changed_setting_is_applied_by_reanalyze(office):
    office.configure(settings=only("timestamp"), rules=FILE_ALL, date_order=None)
    office.drop("a.pdf", bill(101, day="03/04/2024"))
    assert office.drain()["a.pdf"]["path"].endswith("-arrived_a.pdf")
    assert len(office.json("search", "--date-source", "arrival")) == 1

    office.configure(settings=only("timestamp"), rules=FILE_ALL, date_order="DMY")
    office.run("reanalyze", "--move")

    assert list(office.files("departments")) == ["post/2024-04-03_a.pdf"]
    assert office.json("search", "--date-source", "arrival") == []
