"""What the words beside a date say about it, in the seven built-in languages."""

import re
import unicodedata
from enum import Enum

from sortroom import fold


class Label(Enum):
    """The kinds of date that a page can name. Each value completes "It is ..."."""

    ISSUE = "labelled as the date of issue"
    DATE = "labelled as the date"
    ORDER = "the date of an order, a payment or a printout"
    BIRTH = "a date of birth"
    DUE = "a due or expiry date"
    DELIVERY = "a delivery or service date"
    REVISION = "a form's revision date"
    RECEIVED = "a date of receipt"
    REFERENCE = "the date of another document or event"
    PERIOD = "the start or end of a period"


# Matched on folded text, in this order, so that "due date" is not taken for "date".
_PATTERNS = {
    Label.BIRTH: r"birth|\bd\.?o\.?b\b|\bborn\b|\bgeb(urt|oren|oorte|\.)|naissance|\bnee? le|nacimiento"
    r"|nascita|nascimento|\bna[cs]+id[oa]|\bnat[oa] il",
    Label.DUE: r"\bdue\b|pay(able)? (by|before)|deadline|expir|\bexp\b|\bvalid|\bvalable|\buntil\b|renewal"
    r"|\bends\b|return (by|date)|best before"
    r"|fallig|zahlbar|zahlungsziel|gultig|frist|\bbis\b|echeance|limite|jusqu"
    r"|avant le|vencimi?ento|caducidad|\bhasta\b|verval|uiterlijk|\bgeldig|scadenza|\bentro\b|\bprazo",
    Label.DELIVERY: r"deliver|\bship|d[ei]spatch|service date|date of (service|supply)|liefer|leistung"
    r"|versand|livraison|livre le|expedition|entrega|\benvio|lever(ing|datum)|bezorg|consegna|spedizione",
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
    r"|\bissued\b|date of (issue|invoice)|(rechnungs|beleg|ausstellungs|brief|factuur)-?datum|dagtekening"
    r"|date (de (la )?factur|d.emission)|fecha (de )?(la )?(factura|emision|expedicion)"
    r"|data (della |di |da |de )?(fattura|fatura|emissione|emissao|documento)",
    Label.DATE: r"\b(date|dated|datum|fecha|data|sent)\W*$|\b(date|datum|fecha|data) ?[:/&]|\bdate +time"
    r"|^\W*(d[ao][tl]e|[cob0]ate|da.?t)\W*$",  # misread in small print
}
_COMPILED = {label: re.compile(pattern) for label, pattern in _PATTERNS.items()}


def label_in(text: str) -> Label | None:
    """Return the kind of date that some words announce."""
    folded = fold(unicodedata.normalize("NFKC", text))  # OCR gives some colons at full width
    return next((label for label, pattern in _COMPILED.items() if pattern.search(folded)), None)
