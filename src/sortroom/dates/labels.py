"""What the words beside a date say about it."""

import re
import unicodedata
from enum import Enum

from sortroom.words import fold


class Label(Enum):
    """The kinds of date that a page can name. Each value completes "It is ..."."""

    ISSUE = "labelled as the date of issue"
    DATE = "labelled as the date"
    TITLE = "the date in the title"
    ORDER = "the date of an order, a payment or a printout"
    BIRTH = "a date of birth"
    DUE = "a due date"
    EXPIRY = "an expiry date or a deadline"
    DELIVERY = "a delivery, sale or service date"
    REVISION = "a form's revision date"
    RECEIVED = "a date of receipt"
    REFERENCE = "the date of another document or event"
    PERIOD = "the start or end of a period"
    UNKNOWN = "labelled in words that are not known"


# Matched on folded text, in this order, so that "due date" is not taken for "date".
_PATTERNS = {
    Label.BIRTH: r"birth|\bd\.?o\.?b\b|\bborn\b|\bgeb(urt|oren|oorte|\.)|naissance|\bnee? le|nacimiento"
    r"|nascita|nascimento|\bna[cs]+id[oa]|\bnat[oa] il|urodzenia|narozeni|f[oø]d(else|sels)|dogum|рождения"
    r"|生年月日",
    Label.DUE: r"\bdue\b|pay(able)? (by|before)|fallig|zahlbar|zahlungsziel|echeance|(payer|regler"
    r"|payable) avant"
    r"|limite de (paiement|reglement)|vencimi?ento|verval|(betalen|voldoen) voor|scadenza|termin (p.atnosci"
    r"|zap.aty)"
    r"|splatnos|f[oø]rfal|betal\w* senast|betalingsfrist|erapaiva|son odeme|\bvade|hatarido|scadent|apmaks"
    r"|apmoket"
    r"|tahtaeg|срок оплаты|оплатить до|支払.?期[限日]|振込期限|到期日|付款期限|납부.?기한",
    Label.EXPIRY: r"deadline|expir|\bexp\b|\bvalid|\bvalable|\buntil\b|renewal|\bends\b|return (by|date)"
    r"|best before|gultig|frist|\bbis\b|limite|jusqu|avant le|caducidad|\bhasta\b|uiterlijk|\bgeldig"
    r"|\bentro\b"
    r"|\bprazo|wazn|giltig|gyldig|期限",
    Label.DELIVERY: r"deliver|\bship|d[ei]spatch|service date|date of (service|supply)|liefer|leistung"
    r"|versand|livraison|livre le|expedition|entrega|\benvio|lever(ing|datum|ans)|bezorg|consegna|spedizione"
    r"|de vente|sprzedazy|dostawy|plneni|duzp|dodani|toimitus|teslim|teljesites|納品日|納期",
    Label.REVISION: r"\brev\b|revis|\bversi[eo]|\bedition\b|\bform\b|\bstand\b|fassung|formul(ar|aire|ier)"
    r"|updated|mise a jour|herzien",
    Label.RECEIVED: r"rece[il]?ved|\brec'?d\b|eing(ang|egangen)|\brecu\b|recibid[oa]|ontvangen|ingekomen"
    r"|ricevuto|pervenuto|recebid[oa]",
    Label.REFERENCE: r"your (letter|order|fax|e-?mail|invoice)|\bihre? (schreiben|nachricht|bestellung)"
    r"|\bvotre (lettre|courrier|commande)|\bsu (carta|pedido)|\buw (brief|schrijven)|\bvostra\b|\bsua carta"
    r"|^\W*(re|subject|betreff|objet|asunto|betreft|oggetto|assunto) ?:|meeting|appointment|hearing"
    r"|\btermin\b|arrival|departure|check.?(in|out)|anreise|abreise|\bprevious|\bnext\b|\blast\b",
    Label.PERIOD: r"per[ij]od|zeitraum|effective|\bsince\b|\bseit\b|\bdepuis\b|\bdesde\b|\bsinds\b|\bbeginn"
    r"|(start|end|ending|target|completion) date|\b(ended|ending|through|thru|as of)\b",
    Label.ORDER: r"order date|date of order|ordered|bestell?(datum|t)|auftragsdatum|date de commande"
    r"|(fecha|data) d[eo] pedido|orderdatum|data (dell.)?ordine|payment date|\bpaid\b|\bprinted|druckdatum",
    Label.ISSUE: r"(invoice|inv\.?|issue|statement|document|letter|bill|billing|receipt|notice) ?date"
    r"|\bissued\b|date of (issue|invoice)|^\W*dated (the|this)"
    r"|(rechnungs|beleg|ausstellungs|brief|factuur|faktura)-?dat(um|o)|dagtekening"
    r"|date (de (la )?factur|d.emission)|fecha (de )?(la )?(factura|emision|expedicion)"
    r"|data (della |di |da |de )?(fattura|fatura|emissione|emissao|documento|wystawienia|faktury|emiterii"
    r"|facturii)"
    r"|vystaveni|vyhotoveni|laskun (paiva|pvm)|(fatura|duzenleme) tarihi|\bkelte?\b|kiallitas"
    r"|дата выставления"
    r"|請求日|発行日|作成日|开票日期|發票日期|발행일|작성일",
    Label.TITLE: r"^\W*(invoice|rechnung|gutschrift|facture|avoir|factura|factuur|fattura|fatura|faktura)\b"
    r".{0,28} (dated|of|vom|du|del?|van|z dnia|ze dne) *$",
    Label.DATE: r"\b(date|dated|datum|fecha|data|sent|dato|tarih|pvm|paivamaara|kuupaev|datums|дата)\W*$"
    r"|\b(date|datum|fecha|data) ?[:/&]|\b(date|datum|fecha|data)\W+(time|(uhr)?zeit|tijd|tid|heure|h?ora)"
    r"|^\W*(日付|日期|날짜)"
    r"|^\W*(d[ao][tl]e|[cob0]ate|da.?t)\W*$",  # misread in small print
    Label.UNKNOWN: r"(dat(um|o|a|ums)|fecha|tarihi?|paiva|дата|ημερομην[ιί]α)\b|[日限]\W*$",
}
_COMPILED = {label: re.compile(pattern) for label, pattern in _PATTERNS.items()}
_BOTH = re.compile(r"[/=&]| und | and | et ")


def label_in(text: str) -> Label | None:
    """Return the kind of date that some words announce. Of a double label, the date of issue counts."""
    folded = fold(unicodedata.normalize("NFKC", text))  # OCR gives some colons at full width
    if len(parts := _BOTH.split(folded)) > 1 and Label.ISSUE in map(_first_label, parts):
        return Label.ISSUE
    return _first_label(folded)


def _first_label(folded: str) -> Label | None:
    return next((label for label, pattern in _COMPILED.items() if pattern.search(folded)), None)
