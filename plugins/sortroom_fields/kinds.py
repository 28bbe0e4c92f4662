"""What kind of document it is, by its title, and the number that it gives itself."""

import re
from collections.abc import Iterable, Iterator
from statistics import median

from sortroom import Line, fold
from sortroom.dates import Grammar
from sortroom.neighbours import below, right_of

from .paper import Sheet, Value

# Folded. The more particular come first.
NAMES = {
    "credit_note": r"credit (?:note|memo)|gutschrift|rechnungskorrektur|stornorechnung|(?:facture d.)?avoir"
    r"|nota d[ei] credito"
    r"|factura rectificativa|credit(?:nota|factuur)|kredit(?:faktura|nota)|faktura korygujaca|dobropis"
    r"|hyvityslasku",
    "reminder": r"(?:payment )?reminder|overdue notice|mahnung|zahlungserinnerung|rappel|relance"
    r"|recordatorio|aanmaning"
    r"|(?:betalings)?herinnering|sollecito|p[aå]minnelse|rykker|purring|wezwanie do zap.aty|upominka"
    r"|maksumuistutus|督促状",
    "statement": r"statement(?: of account)?|kontoauszug|releve(?: de compte)?|extracto|extrato"
    r"|estratto conto"
    r"|(?:rekening)?afschrift|kontoutdrag|wyciag|vypis|tiliote",
    "order": r"order|bestellung|auftrag(?:sbestatigung)?|(?:bon de )?commande|pedido|ordine|encomenda"
    r"|bestelling|zamowienie"
    r"|objednavka|tilaus|siparis|注文書",
    "contract": r"contract|agreement|[a-z]*vertrag|vereinbarung|contrat|contrato|contratto"
    r"|[a-z]*overeenkomst|a[fv]tale?|umowa"
    r"|smlouva|sopimus|sozlesme|契約書",
    "invoice": r"invoice|inv|(?!be|ver|um)[a-z]*rechnungs?|facture|factura|factuur|fattura|fatura|faktura"
    r"|lasku"
    r"|szamla|rekins|arve|счет|τιμολογιο|請求書|发票",
    "receipt": r"receipt|quittung|kassen(?:bon|beleg|zettel)|ticket de caisse|recibo|ricevuta|scontrino"
    r"|kassabon|kvitto"
    r"|kvittering|paragon|uctenka|kuitti|領収書",
}
TITLE_WORDS = 4
HEAD = 0.6  # of the page, in which a title stands
_SIGN = r"(?:number|nummer|numero|numer|cislo|num|n[or°º]|nro|n\.?[o°º]|#|id|番号)(?![a-z])"
_TOKEN = re.compile(r"[\s:.#,/-]*((?=[\w/.-]*\d)[^\W_][\w/.-]{1,30}[^\W_])(?![\w%])")
_NOT_TITLE = re.compile(
    r"date|datum|address|total|amount|terms|period|month|type|status|\b(?:to|your|our|ihre?|votre|see|per"
    r"|of the|on|re)\b"
)
_SALUTATION = re.compile(
    r"^(?:dear|gentlemen|sehr geehrte|madame|monsieur|estimad|geachte|gentile|prezad|szanown|vazen)", re.M
)


def kind(sheet: Sheet, own: Iterable[str] = ()) -> Value | str:
    """The title that names it, or else what it looks like. `own` are types that users have named."""
    names = {name: re.escape(fold(name)).replace("_", " ") for name in own if name not in NAMES} | NAMES
    best = max(_titles(sheet, names), key=lambda title: title[0], default=None)
    if sheet.is_slip and not (best and best[1].text == "credit_note"):
        return "receipt"  # many call themselves a tax invoice
    return best[1] if best else "letter" if _SALUTATION.search(fold(sheet.text)) else ""


def name_of(sheet: Sheet) -> str:
    return found if isinstance(found := kind(sheet), str) else found.text


def _titles(sheet: Sheet, names: dict[str, str]) -> Iterator[tuple[float, Value]]:
    """Large type, standing alone and high up tell a title from a label or a reference."""
    usual = median(line.box.height for line in sheet.lines)
    for line in (line for line in sheet.lines if line.box.y < HEAD):
        text = fold(line.text)
        opening = re.split(rf"{_SIGN}|\d|[:(]| [-–] ", re.sub(r"^\d\. ?", "", text))[0]
        words = re.findall(r"[^\W\d_]+", opening)
        if len(words) > TITLE_WORDS or _NOT_TITLE.search(opening):
            continue
        for name, pattern in names.items():
            if re.search(rf"\b(?:{pattern})(?:{_SIGN}|\b)", text[: len(opening) + 8]):
                is_alone = opening.strip() == text.strip()
                size = min(line.box.height / usual, 2.5)
                points = (
                    2 * size
                    + is_alone
                    + 0.5 * line.text.isupper()
                    - line.box.y
                    + (name in ("reminder", "credit_note"))
                )
                yield points + 0.3 * (name == "invoice"), Value(name, sheet, line, 0, len(line.text))
                break


def tokens(sheet: Sheet) -> Iterator[Value]:
    """All that could be a number."""
    for line in sheet.lines:
        yield from (Value(m[1], sheet, line, *m.span(1)) for m in _TOKEN.finditer(line.text))


def number(sheet: Sheet, name: str) -> Value | None:
    """The one labelled with the document's own kind: an invoice quotes its order's number too."""
    kinds = {
        "receipt": ("receipt", "invoice"),
        "order": ("order", "contract"),
        "contract": ("contract", "order"),
    }
    names = [NAMES[each] for each in kinds.get(name, (name,)) if each in NAMES]
    labels = [
        label
        for each in names
        for label in (
            rf"(?:{each})\W{{0,3}}(?:\(\d+\) )?{_SIGN}|{_SIGN} (?:de |di |da )?(?:la )?(?:{each})",
            rf"^\W*(?:\w+ )?(?:{each})(?:\W*rev\w*)?(?![a-z])",
        )
    ]
    labels += [rf"(?:document|doc|beleg|bill|bon)\W{{0,3}}{_SIGN}", rf"^{_SIGN}(?= ?:)"] * bool(names)
    found = (
        value
        for label in labels
        for line in sheet.lines
        if (match := re.search(rf"(?<![a-z])(?<!alt )(?<!your )(?<!ihre )(?:{label})", fold(line.text)))
        and (value := _after(sheet, line, match.end()))
    )
    return next(found, None)


def _after(sheet: Sheet, label: Line, end: int) -> Value | None:
    is_bare = not any(map(str.isalnum, label.text[end:]))
    beside = (right_of(label, sheet.lines), below(label, sheet.lines)) if is_bare else ()
    for line, start in ((label, end), *((other, 0) for other in beside if other)):
        match = _TOKEN.match(line.text, start)
        if match and not Grammar().dates(match[1]) and not re.fullmatch(r"\d+[.,]\d\d", match[1]):
            return Value(match[1], sheet, line, *match.span(1))
    return None
