"""Electronic invoices: CII, which ZUGFeRD and Factur-X embed, and UBL. XRechnung is either."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError, iterparse, parse

from sortroom.errors import IncompleteScan, UnreadableScan

MOST_BYTES = 30_000_000  # they may hold attachments, and parsing takes ten times their size
EMBEDDED_NAMES = ("factur-x.xml", "zugferd-invoice.xml", "xrechnung.xml")
CREDIT_CODES = ("81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "532")  # UNTDID 1001
_ROOT = re.compile(r"\{.*\}CrossIndustry(Invoice|Document)|\{urn:oasis:.*:ubl:.*\}(Invoice|CreditNote)")
# Each value's paths, without namespaces: in CII and its forerunner ZUGFeRD 1, then in UBL.
_PATHS = {
    "number": "ExchangedDocument/ID HeaderExchangedDocument/ID ID",
    "code": "ExchangedDocument/TypeCode HeaderExchangedDocument/TypeCode InvoiceTypeCode",
    "date": "*/IssueDateTime/DateTimeString */IssueDateTime IssueDate",
    "due": ".//DueDateDateTime/DateTimeString DueDate PaymentMeans/PaymentDueDate",
    "currency": ".//InvoiceCurrencyCode DocumentCurrencyCode",
    "total": "*/*/*/GrandTotalAmount LegalMonetaryTotal/TaxInclusiveAmount LegalMonetaryTotal/PayableAmount",
    "tax": "*/*/*/TaxTotalAmount TaxTotal/TaxAmount",
    "payable": "*/*/*/DuePayableAmount LegalMonetaryTotal/PayableAmount",
    "iban": ".//PayeePartyCreditorFinancialAccount/IBANID PaymentMeans/PayeeFinancialAccount/ID",
    "reference": ".//BuyerReference",
    "notes": "*/IncludedNote/Content .//SpecifiedTradePaymentTerms/Description Note PaymentTerms/Note",
    "seller": ".//SellerTradeParty AccountingSupplierParty/Party",
    "buyer": ".//BuyerTradeParty AccountingCustomerParty/Party",
    "items": ".//IncludedSupplyChainTradeLineItem InvoiceLine CreditNoteLine",
}
_PARTY = (
    "Name PartyLegalEntity/RegistrationName PartyName/Name",
    "*/LineOne PostalAddress/StreetName",
    "*/LineTwo PostalAddress/AdditionalStreetName",
    "*/PostcodeCode PostalAddress/PostalZone|*/CityName",
    "SpecifiedTaxRegistration/ID[@schemeID='VA'] PartyTaxScheme/CompanyID",
    ".//EmailURIUniversalCommunication/URIID Contact/ElectronicMail",
)
_ITEM = (
    ".//BilledQuantity InvoicedQuantity CreditedQuantity",
    "SpecifiedTradeProduct/Name Item/Name",
    ".//LineTotalAmount LineExtensionAmount",
)


@dataclass(frozen=True)
class EInvoice:
    """What it says. A value that it lacks is empty."""

    is_credit_note: bool
    number: str
    date: str
    due_date: str
    currency: str
    total: str
    tax: str
    payable: str
    reference: str
    ibans: tuple[str, ...]
    seller: tuple[str, ...]
    """The name, then the lines of the address."""
    buyer: tuple[str, ...]
    items: tuple[tuple[str, ...], ...]
    """Quantity, name and amount."""
    notes: tuple[str, ...]


def is_einvoice(file: BinaryIO) -> bool:
    file.seek(0)
    with suppress(ParseError, ValueError, LookupError):
        return bool(_ROOT.fullmatch(next(iterparse(file, ["start"]))[1].tag))
    return False


def read(file: BinaryIO) -> EInvoice:
    """Expat fetches nothing, and refuses entities that multiply."""
    if file.seek(0, 2) > MOST_BYTES:
        raise UnreadableScan(f"the e-invoice is over {MOST_BYTES / 1e6:g} MB")
    file.seek(0)
    try:
        root = parse(file).getroot()
    except ParseError as error:
        raise IncompleteScan(f"the e-invoice is cut off or damaged ({error})") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]

    def value(key: str) -> str:
        return _first(root, _PATHS[key])

    def party(key: str) -> tuple[str, ...]:
        lines = (
            " ".join(_first(each, part) for part in paths.split("|")).strip()
            for each in _all(root, _PATHS[key])[:1]
            for paths in _PARTY
        )
        return tuple(filter(None, lines))

    return EInvoice(
        root.tag == "CreditNote" or value("code") in CREDIT_CODES,
        value("number"),
        _day(value("date")),
        _day(value("due")),
        **{key: value(key) for key in ("currency", "total", "tax", "payable", "reference")},
        ibans=tuple(dict.fromkeys(map(_text, _all(root, _PATHS["iban"])))),
        seller=party("seller"),
        buyer=party("buyer"),
        items=tuple(tuple(_first(item, paths) for paths in _ITEM) for item in _all(root, _PATHS["items"])),
        notes=tuple(map(_text, _all(root, _PATHS["notes"]))),
    )


def _all(element: Element, paths: str) -> list[Element]:
    return [found for path in paths.split() for found in element.iterfind(path)]


def _text(element: Element) -> str:
    return " ".join((element.text or "").split())


def _first(element: Element, paths: str) -> str:
    return next(filter(None, map(_text, _all(element, paths))), "")


def _day(text: str) -> str:
    with suppress(ValueError):
        return date.fromisoformat(text.replace("-", "")[:8]).isoformat()
    return ""
