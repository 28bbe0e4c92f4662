"""Type, number, total and the rest, from the print alone."""

import pytest

from sortroom import Config, testing
from sortroom_fields import Fields
from tests.letterhead.mail import BIRCH
from tests.office import only
from tests.pages.files import text_pdf

GAP = [" "] * 3


@pytest.fixture
def fields(tmp_path):
    def read(*pages):
        (path := tmp_path / "a.pdf").write_bytes(text_pdf(*pages))
        found = testing.analyze(
            Fields, path, config=Config(date_order="DMY", settings=only("timestamp", "fields"))
        )
        assert all(f.box for f in found if f.key in ("total", "document_number", "addressee"))
        return {f.key: f.value for f in found}

    return read


def test_a_german_invoice_gives_every_field(fields):
    found = fields(
        [
            *("Tannhof Holzbau GmbH", *GAP, "Beispiel Werke AG", "Musterweg 12", "80333 Munchen", *GAP),
            *("Rechnung Nr. RE-2024/17", "Datum: 14.03.2024", "Ihre Bestellung Nr. 55012"),
            *("Nettobetrag 1.000,00 EUR", "MwSt 19 % 190,00 EUR", "Gesamtbetrag 1.190,00 EUR"),
            "Zahlbar bis 28.03.2024 ohne Abzug auf das folgende Konto unserer Hausbank",
            "IBAN DE89 3704 0044 0532 0130 00",
        ]
    )
    assert found == {
        "document_type": "invoice",
        "document_number": "RE-2024/17",
        "total": "1190.00",
        "currency": "EUR",
        "due_date": "2024-03-28",
        "addressee": "Beispiel Werke AG",
        "payee_iban": "DE89370400440532013000",
    }


@pytest.mark.parametrize(
    ("lines", "total"),
    [
        (["Net amount 100.00", "VAT 20% 20.00", "Total 120.00"], "120.00"),
        (["Total 12.32", "Rounding -0.02", "Cash 20.00", "Change 7.70", "12.30"], "12.30"),
        (["Total HT 2 000,00", "TVA 400,00", "Net a payer 2 400,00"], "2400.00"),
        (["Att betala 1 240 kr"], "1240.00"),
        (["Lantern 12.40", "Candles 3.15"], None),
        (["Total 10.00", "Total 30.00", "Total 45.00", "Deposit 99.00"], None),
    ],
)
def test_the_total_follows_labels_and_arithmetic_or_is_left_out(fields, lines, total):
    assert fields(["INVOICE", *lines]).get("total") == total


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("SERVICE AGREEMENT", "contract"),
        ("Mahnung", "reminder"),
        ("Credit note", "credit_note"),
        (" ", "letter"),
    ],
)
def test_mentioning_an_invoice_does_not_make_one(fields, title, kind):
    body = ["Dear Ms Orrell,", "We will send an invoice for each month, to be paid within thirty days."]
    assert fields([*BIRCH, *GAP, title, *GAP, *body])["document_type"] == kind


def test_terms_give_a_due_date_and_a_debited_account_is_not_the_payees(fields):
    lines = ["INVOICE", "Date: 14 March 2024", "Payment terms: 30 days", "Total 9.50"]
    found = fields([*lines, "We will debit your account GB29 NWBK 6016 1331 9268 19"])
    assert (found["due_date"], found.get("payee_iban")) == ("2024-04-13", None)
