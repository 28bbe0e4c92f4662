"""How and when to pay: the currency, the due date and the payee's account."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from functools import cache

from sortroom import find_ibans, fold
from sortroom.dates import Context, Grammar, Label, label_in, settle
from sortroom.neighbours import above

from .paper import Sheet, Value

_CODES = "EUR USD GBP CHF CAD AUD NZD SGD HKD MYR SEK NOK DKK ISK PLN CZK HUF RON"
_CODES += " TRY UAH RUB JPY CNY KRW INR BRL MXN ZAR"
_SIGNS = {
    "€": "EUR",
    "Euro": "EUR",
    "EURO": "EUR",
    "£": "GBP",
    "RM": "MYR",
    "zł": "PLN",
    "Kč": "CZK",
    "Ft": "HUF",
    "円": "JPY",
}
_SIGNS |= {
    "₺": "TRY",
    "₹": "INR",
    "₩": "KRW",
    "₽": "RUB",
    "₴": "UAH",
    "R$": "BRL",
    "US$": "USD",
    "S$": "SGD",
    "HK$": "HKD",
}
_SIGNS |= {code: code for code in _CODES.split()}
# A sign that several countries use counts only if the document shows one of them.
_SHARED = {
    "$": {
        "USD": r"[a-zA-Z],? +(?!ON|QC|BC|AB)[A-Z]{2},? +\d{5}\b",
        "CAD": r"\b[A-Z]\d[A-Z] \d[A-Z]\d\b|\bHST\b",
        "AUD": r"\bABN\b",
        "NZD": r"New Zealand|\.co\.nz",
        "SGD": r"Singapore|SINGAPORE",
    },
    "kr": {
        "SEK": r"\bSE ?\d{2}|[Bb]ankgiro|Förfallo",
        "NOK": r"\bNO ?\d{2}|\bMVA\b",
        "DKK": r"\bDK ?\d{2}|\bCVR\b",
    },
    "¥": {"JPY": "[ぁ-ん]|請求", "CNY": "发票|人民币"},
}
_CURRENCY = re.compile(rf"(?<![A-Za-z])({'|'.join(map(re.escape, [*_SIGNS, *_SHARED]))})(?![A-Za-z])")
_TERM = re.compile(
    r"(?:\bnet|payment terms\W*|payable within|due in|zahlungsziel\W*) ?(\d{1,3})(?: ?(?:days|tage)|\s*$)"
)
_PAYER = re.compile(
    r"\byour\b|\bihre[ms]?\b|\bvotre\b|debit|lastschrift|abgebucht|mandat|prelev|incasso|kontoinhaber"
)


def currency(sheets: list[Sheet], total: Value | None) -> Value | None:
    """The one beside the total, or else the only one that the document has much of."""
    if not total:
        return None
    text = "\n".join(sheet.text for sheet in sheets)

    @cache
    def code(sign: str) -> str:
        shown = [each for each, pattern in _SHARED.get(sign, {}).items() if re.search(pattern, text)]
        return _SIGNS.get(sign) or (shown[0] if len(shown) == 1 else "")

    found = [
        Value(each, sheet, line, *match.span())
        for sheet in sheets
        for line in sheet.lines
        for match in _CURRENCY.finditer(line.text.replace("￥", "¥"))
        if (each := code(match[1]))
    ]
    near = [value for value in found if value.line is total.line] or found
    counts = Counter(value.text for value in near)
    return next((value for value in near if counts[value.text] > 0.75 * len(near)), None)


def dates(sheets: list[Sheet], order: str | None) -> Iterator[Value]:
    grammar = Grammar(order=order)
    for sheet in sheets:
        found = [(line, written) for line in sheet.lines for written in grammar.dates(line.text)]
        context = Context([written for _, written in found], sheet.text, sheet.is_slip)
        for line, written in found:
            if settled := settle(written, order, context):
                yield Value(settled.day.isoformat(), sheet, line, written.start, written.end)


def due_date(sheets: list[Sheet], order: str | None, issued: str) -> Value | None:
    """The last day that is labelled as due, since an earlier one earns a discount. Else, from the terms."""

    def is_due(value: Value) -> bool:
        over = above(replace(value.line, box=value.box), value.sheet.lines)
        own = re.split(r"\d{2}\D\d{2,4}\b", value.label)[-1][-60:]
        return Label.DUE is (
            label_in(own) or (label_in(over.text) if over and not re.search(r"\d", over.text) else None)
        )

    if labelled := [value for value in dates(sheets, order) if value.text >= issued and is_due(value)]:
        return max(labelled, key=lambda value: value.text)
    terms = [
        (sheet, line, m) for sheet in sheets for line in sheet.lines if (m := _TERM.search(fold(line.text)))
    ]
    if issued and len({int(match[1]) for _, _, match in terms}) == 1:
        sheet, line, match = terms[0]
        return Value(
            (date.fromisoformat(issued) + timedelta(int(match[1]))).isoformat(), sheet, line, *match.span()
        )
    return None


def ibans(sheets: list[Sheet]) -> Iterator[Value]:
    for sheet in sheets:
        for line in sheet.lines:
            yield from (Value(iban, sheet, line, start, end) for iban, start, end in find_ibans(line.text))


def payee_iban(sheets: list[Sheet]) -> Value | None:
    """The first, but not an account that is to be debited."""
    return next((v for v in ibans(sheets) if not _PAYER.search(f"{v.label} {v.heading}")), None)
