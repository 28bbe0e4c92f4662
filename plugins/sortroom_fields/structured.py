"""What a document says in a form made for machines. It outranks the print."""

import re
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation

from sortroom import Finding, Scan, find_ibans


def findings(scan: Scan) -> Iterator[Finding]:
    """The most trusted first. A code may ask for an instalment, so several with other amounts give none."""
    if invoice := scan.einvoice:
        values = {
            "document_type": "credit_note" if invoice.is_credit_note else "invoice",
            "document_number": invoice.number,
            "total": _amount(invoice.total),
            "currency": invoice.currency,
            "due_date": invoice.due_date,
            "addressee": next(iter(invoice.buyer), ""),
            "payee_iban": _iban(" ".join(invoice.ibans)),
        }
        yield from (
            Finding(key, v, details={"witness": "its e-invoice data"}) for key, v in values.items() if v
        )
    codes = [(f, said) for f in scan.findings if f.key == "barcode" and (said := payment_code(f.value))]
    for code, said in codes[:1]:
        for key, value in said.items():
            if value and all(other.get(key) == value for _, other in codes):
                yield Finding(key, value, 1, code.page, code.box, {"witness": "its payment code"})


def payment_code(text: str) -> dict[str, str]:
    """A Swiss QR-bill, or a SEPA transfer as in EPC069-12. Both have one value on each line."""
    lines = [line.strip() for line in text.splitlines()] + [""] * 32
    if lines[0] == "SPC" and lines[30] == "EPD":
        bill = dict(re.findall(r"/(\d\d)/((?:\\/|[^/])*)", lines[31].removeprefix("//S1")))  # Swico's syntax
        number = bill.get("10", "").replace("\\/", "/") if lines[31].startswith("//S1") else ""
        said = {"total": _amount(lines[18]), "currency": lines[19], "addressee": lines[21]}
        return said | {"payee_iban": _iban(lines[3]), "document_number": number}
    if lines[0] == "BCD" and lines[3] in ("SCT", "INST"):
        return {"payee_iban": _iban(lines[6]), "currency": lines[7][:3], "total": _amount(lines[7][3:])}
    return {}


def _iban(text: str) -> str:
    return next((iban for iban, _, _ in find_ibans(text)), "")


def _amount(text: str) -> str:
    try:
        return f"{Decimal(text):.2f}" if re.fullmatch(r"[-+]?[\d.]{1,30}", text) else ""
    except InvalidOperation:
        return ""
