"""The amount to pay, by its label and by the arithmetic around it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from enum import Enum, auto
from itertools import accumulate, pairwise

from .paper import Sheet, Value

MOST_AMOUNTS = 150  # from the end of a page: a long table above them holds no total
HIGHEST_TAX = Decimal("0.28")
ROUNDING = Decimal("0.05")  # the most by which a till rounds a total

_GROUPED = (
    r"\d{1,3}(?:[,.'’]\d{3})+|\d{1,3}(?:[ \xa0\u202f]\d{3})+(?=,|\.\d\d ?(?:CHF|kr)| ?(?:kr|zł|Kč|Ft|€))"
)
_AMOUNT = re.compile(
    rf"(?<![\d/:])(?<!\d[.,-])(-(?=\S))?[$€£¥]?({_GROUPED}|\d{{1,9}})"
    r"(?:(?:[.,] ?|\s(?=[.,])[.,])(\d\d)(?![\d/:]|[.,]\d|\s?%)|[.,][-–]|(?= ?(?:kr|zł|Kč|Ft|円|€|EUR)(?!\w"
    r"| ?\d)))"
    rf"|(?:[¥￥]|[$€£](?=[\d,]+(?:\s|$)))()({_GROUPED}|\d{{1,9}})(?![\d.,])"
)


class Role(Enum):
    CHANGE, DISCOUNT, OTHER, NET, PAYABLE, TAX, TENDERED, TOTAL, CARD = (auto() for _ in range(9))


# Matched on folded labels, in this order.
_ROLES = {
    Role.CHANGE: r"change|ruckgeld|zuruck|wechselgeld|rendu|cambio|resto\b|troco|wisselgeld|\bbaki|reszta"
    r"|お釣",
    Role.DISCOUNT: r"(?<!after )discount\W*$|\bdisc\b|saving|saved|rabatt|remise|commission",
    Role.OTHER: r"\bif\b|\bqty|quantity|\bitems?\W*$|skonto|point"
    r"|^\W*rounding( ?adj\w*)?\W*(rm)?\W*$|^\W*(total )?round\w* ?adj|previous|balance (brought|forward)"
    r"|\btip\b|deposit|anzahlung",
    Role.NET: r"sub\W*t[o0]t|zwischensumme|sous.total|\bnetto|netto(summe|betrag|preis)|\bht\b|hors tax"
    r"|\bexc?l|ex\.? vat"
    r"|ohne (mwst|ust)|before tax|imponi?ble|imponibile|taxable|positionssumme|suppl(y|ies)|小計",
    Role.PAYABLE: r"(amount|balance|total|amt|net)\W*(due|payable)|to pay\b|grand ?total|total ?round"
    r"|round\w* ?total|after (adj|round)"
    r"|nett total|final total|zahlbetrag|zu ?zahlen|endbetrag|rechnungsbetrag|a payer|a pagar|da pagare"
    r"|te betalen|att betala"
    r"|[aå] betale|do zap.aty|k uhrade|maksettava|odenecek|fizetendo|de plata|к оплате|請求金額|价税合计",
    Role.TAX: r"^(?!.*(inc[l.: ]|inkl|with |ttc|brutto)).*(\btax|\bvat\b|[gs]st\b|mwst|\bust\b|steuer"
    r"|\btva\b|\biva\b|\bbtw|moms|\bdph|\balv|kdv)",
    Role.TENDERED: r"\bcash|tender|gegeben|\bgeg\b|\bbar\b|bargeld|especes|efectivo|contanti|contant|tunai"
    r"|\bpaid|payment|received|お預",
    Role.TOTAL: r"t[o0][tl]a[l1i]|\btot\b|\bttl|summe|gesa[mn]t|\bsumma?\b|jumlah|razem|celkem|yhteensa"
    r"|toplam|osszesen|i alt|合計|合计|brutto|incl\w*\W*(gst|vat)|\bttc\b|(net|gross|invoice) ?amount|итого"
    r"|συνολο",
    Role.CARD: r"visa|master|amex|\bcard|karte|\bec\b|debit|credit|\bcb\b|maestro|^\W*(amount|betrag"
    r"|montant|importe|bedrag)",
}
_COMPILED = {role: re.compile(pattern) for role, pattern in _ROLES.items()}
# Points. They are ordered as a clerk's trust is.
_LABELLED: dict[Role | None, float] = {
    Role.PAYABLE: 5.5,
    Role.TOTAL: 3.5,
    Role.CARD: 2.0,
    Role.TENDERED: 0.5,
    Role.NET: 0.5,
}
_IN_COLUMN = 0.6  # of those points, if the label is only above it
_EVIDENCE = {
    "cash less change": 4.0,
    "rounds a total": 2.0,
    "sums the items": 2.0,
    "net plus tax": 1.5,
    "was paid": 1.5,
    "largest": 1.0,
    "repeats": 0.5,
    "before tax": -2.0,
    "before a discount": -1.0,
}
ENOUGH, LEAD = 3.0, 0.5


def amounts(sheets: list[Sheet]) -> list[Value]:
    return [value for sheet in sheets for value in [*_amounts_on(sheet)][-MOST_AMOUNTS:]]


def _amounts_on(sheet: Sheet) -> Iterator[Value]:
    for line in sheet.lines:
        for match in _AMOUNT.finditer(line.text):
            whole = int(re.sub(r"\D", "", match[2] or match[5]))
            yield Value(f"{match[1] or ''}{whole}.{int(match[3] or 0):02}", sheet, line, *match.span())


def role_of(label: str) -> Role | None:
    """Of the words after the last amount in a label, which belong to the next one."""
    own = re.split(r"\d[.,]\d\d(?! ?%)\b(?=.*[a-z]{3})", label)[-1][-45:]
    return next((role for role, pattern in _COMPILED.items() if pattern.search(own)), None)


def total(values: list[Value]) -> Value | None:
    """None unless one amount clearly leads."""
    sums = _Sums(values)
    ranked = sorted(((sums.standing(amount), amount) for amount in sums.places), reverse=True)
    leaders = [amount for points, amount in ranked if points >= ENOUGH and ranked[0][0] - points < LEAD]
    # Of a gross and a net amount, with their difference beside them, the gross one.
    is_pair = len(leaders) == 2 and max(leaders) - min(leaders) in sums.places.keys() - leaders
    if len(leaders) == 1 or is_pair:
        return max(reversed(sums.places[max(leaders)]), key=lambda place: place[0])[1]
    return None


class _Sums:
    def __init__(self, values: list[Value]) -> None:
        self.places: dict[Decimal, list[tuple[float, Value]]] = defaultdict(list)
        """Of each amount, with the points of its label there."""
        self._of: dict[Role | None, set[Decimal]] = defaultdict(set)
        every = [abs(Decimal(value.text)) for value in values]
        for amount, value in (pair for pair in zip(every, values, strict=True) if pair[0]):
            role = role_of(value.label)
            points = _LABELLED.get(role, 0) if role else _IN_COLUMN * _LABELLED.get(role_of(value.heading), 0)
            self.places[amount].append((points, value))
            self._of[role].add(amount)
        self._totals = self._of[Role.TOTAL] | self._of[Role.PAYABLE]
        self._largest = max(
            self.places.keys()
            - (self._of[Role.TENDERED] - self._totals - self._of[Role.NET])
            - self._of[Role.CHANGE],
            default=0,
        )
        self._items = {
            sum_ for sum_, amount in zip([*accumulate(every)][1:], every[2:], strict=False) if sum_ == amount
        }
        # Net amounts with their tax: by its label, or side by side as in a summary.
        taxes = self._of[Role.TAX] | {sum(self._of[Role.TAX], Decimal(0))}
        pairs = [(net, tax) for net in self.places for tax in taxes]
        pairs += [
            (a, b)
            for (a, one), (b, other) in pairwise(zip(every, values, strict=True))
            if one.label == other.label
        ]
        self._taxed = [(net, net + tax) for net, tax in pairs if ROUNDING < tax < HIGHEST_TAX * net]

    def standing(self, amount: Decimal) -> float:
        points, of = [points for points, _ in self.places[amount]], self._of
        evidence = {
            "cash less change": any(amount + back in of[Role.TENDERED] for back in of[Role.CHANGE]),
            "rounds a total": not amount % ROUNDING
            and any(0 < abs(amount - t) < ROUNDING for t in self._totals | of[Role.NET]),
            "sums the items": amount in self._items and amount == self._largest,
            "net plus tax": any(amount == gross for _, gross in self._taxed),
            "was paid": (amount in of[Role.CARD] and amount >= self._largest - ROUNDING)
            or (amount in of[Role.TENDERED] and not of[Role.CHANGE] and len(points) > 1),
            "largest": abs(amount - self._largest) <= ROUNDING,
            "repeats": min(max(sum(each > 1 for each in points) - 1, len(points) > 1), 3),
            "before tax": any(amount == net and gross in self._totals for net, gross in self._taxed),
            "before a discount": any(amount - less in self._totals - {less} for less in of[Role.DISCOUNT]),
        }
        return max(points) + sum(_EVIDENCE[name] * value for name, value in evidence.items())
