"""E-invoices and payment codes outrank the print."""

import io

import pikepdf
import pytest

from sortroom import UnreadableScan, open_scan
from sortroom_fields.structured import payment_code
from tests.office import FILE_ALL, only
from tests.pages.files import text_pdf

IBAN = "DE89370400440532013000"
UBL = f"""<?xml version="1.0"?><!-- {"licence " * 300} -->
<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"><ID>T-17</ID>
<IssueDate>2024-03-14</IssueDate><DueDate>2024-04-13</DueDate><DocumentCurrencyCode>EUR</DocumentCurrencyCode>
<AccountingSupplierParty><Party>
<PartyName><Name>Tannhof Łódź</Name></PartyName></Party></AccountingSupplierParty>
<AccountingCustomerParty><Party>
<PartyName><Name>Example Works</Name></PartyName></Party></AccountingCustomerParty>
<PaymentMeans><PayeeFinancialAccount><ID>{IBAN}</ID></PayeeFinancialAccount></PaymentMeans>
<LegalMonetaryTotal><TaxInclusiveAmount>119</TaxInclusiveAmount></LegalMonetaryTotal>
<InvoiceLine><ID>1</ID><Item><Name>Larch planks</Name></Item></InvoiceLine></Invoice>"""
CII = """<r:CrossIndustryInvoice xmlns:r="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100">
<r:ExchangedDocument><ID>G-4</ID><TypeCode>381</TypeCode>
<IssueDateTime><DateTimeString>20240501</DateTimeString></IssueDateTime></r:ExchangedDocument>
<r:SupplyChainTradeTransaction><Settlement><Summation><GrandTotalAmount>59.5</GrandTotalAmount></Summation>
</Settlement></r:SupplyChainTradeTransaction></r:CrossIndustryInvoice>"""


def test_bare_and_embedded_e_invoices_are_filed_searched_and_exported(office):
    office.configure(settings=only("timestamp", "text", "fields"), rules=FILE_ALL)
    pdf = pikepdf.open(io.BytesIO(text_pdf(["INVOICE", "Date: 2 May 2020", "Total 1.00"])))
    pdf.attachments["factur-x.xml"] = CII.encode()
    pdf.save(hybrid := io.BytesIO())
    office.drop("a.xml", UBL.encode("utf-16")), office.drop("b.pdf", hybrid.getvalue())
    office.drop("cut.xml", UBL[:-40].encode()), office.drop("other.xml", b"<?xml version='1.0'?><settings/>")

    rows = office.drain()

    assert (rows["cut.xml"]["status"], rows["other.xml"]["status"]) == ("failed", "failed")
    assert office.files("departments")["post/2024-03-14_a.xml"] == UBL.encode("utf-16")
    [bare], [carried] = (
        office.json("search", "larch", "łódź"),
        office.json("search", "--until", "2024-05", "--since", "2024-05"),
    )
    assert [
        bare[key] for key in ("document_number", "total", "currency", "due_date", "addressee", "payee_iban")
    ] == ["T-17", "119.00", "EUR", "2024-04-13", "Example Works", IBAN]
    assert (carried["document_type"], carried["total"], carried["date"]) == (
        "credit_note",
        "59.50",
        "2024-05-01",
    )
    [copy] = office.json("export", bare["id"], "--to", "out", "--searchable")
    with open_scan(office.root / copy["path"]) as scan:
        assert "Larch planks" in str(scan.pages[0].text)
        assert not scan.pages[0].is_blank


def test_an_entity_reads_no_file(tmp_path):
    (tmp_path / "secret").write_text("classified")
    doctype = f'<!DOCTYPE Invoice [<!ENTITY x SYSTEM "file://{tmp_path}/secret">]><Invoice'
    (tmp_path / "a.xml").write_text(UBL.replace("<Invoice ", doctype + " ").replace("T-17", "&x;"))
    with pytest.raises(UnreadableScan):
        open_scan(tmp_path / "a.xml")


def test_payment_codes_give_the_payee_and_the_amount():
    epc = f"BCD\n002\n1\nSCT\n\nTannhof\n{IBAN}\nEUR12.3\n\nRF18"
    party = ["S", "Example Works", "Weg", "1", "8000", "Zurich", "CH"]
    swiss = ["SPC", "0200", "1", "CH4431999123000889012", *party, *[""] * 7, "1949.75", "CHF", *party]
    assert payment_code(epc) == {"payee_iban": IBAN, "currency": "EUR", "total": "12.30"}
    assert payment_code("\r\n".join([*swiss, "NON", "", "", "EPD", "//S1/10/4031/11/240314"])) == {
        "total": "1949.75",
        "currency": "CHF",
        "addressee": "Example Works",
        "payee_iban": "CH4431999123000889012",
        "document_number": "4031",
    }
    assert payment_code("https://example.com") == {}
