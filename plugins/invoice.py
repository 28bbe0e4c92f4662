"""A drop-in plugin: invoice numbers, and IBANs whose checksum holds."""

import re
from collections.abc import Iterator
from itertools import accumulate

from sortroom import Analyzer, Finding, Scan, hookimpl

NUMBER = re.compile(
    r"\b(?:invoice|rechnungs?|facture|factuur)[ -]*(?:number|nummer|numéro|no|nr|n°|#)[.:# ]*"
    r"((?=[a-z/-]*\d)[a-z\d][a-z\d/-]{2,})",
    re.IGNORECASE,
)
IBAN = re.compile(r"\b(?=([A-Z]{2}\d\d(?: ?[A-Z\d]){11,30}))")


def checked_iban(printed: str) -> str | None:
    """The longest run of whole groups that passes ISO 7064's test; other words may follow it."""
    for iban in reversed(list(accumulate(printed.split()))):
        if len(iban) >= 15 and int("".join(str(int(c, 36)) for c in iban[4:] + iban[:4])) % 97 == 1:
            return iban
    return None


class Invoice(Analyzer):
    name = "invoice"
    needs = ("text",)
    provides = ("invoice_number", "iban")

    def analyze(self, scan: Scan) -> Iterator[Finding]:
        for number in dict.fromkeys(NUMBER.findall(scan.text)):
            yield Finding("invoice_number", number)
        for iban in dict.fromkeys(filter(None, map(checked_iban, IBAN.findall(scan.text)))):
            yield Finding("iban", iban)


@hookimpl
def sortroom_analyzers() -> list[type[Analyzer]]:
    return [Invoice]
