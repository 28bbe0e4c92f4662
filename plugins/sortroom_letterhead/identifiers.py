"""The numbers and addresses by which an organisation is known."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import phonenumbers
from stdnum import vatin

from sortroom import find_ibans, fold

IBAN, VAT, COMPANY, PHONE, DOMAIN = "IBAN", "VAT number", "company number", "telephone", "domain"
UNKNOWN = phonenumbers.UNKNOWN_REGION
PHONE_TAIL = 8  # digits that stay the same with or without a country code and a trunk prefix
# Whoever writes from one of these shares the domain with millions.
PUBLIC_HOSTS = {"gmail", "googlemail", "outlook", "hotmail", "live", "yahoo", "aol", "icloud", "gmx", "web"}
PUBLIC_HOSTS |= {"t-online", "proton", "protonmail", "orange", "facebook", "instagram", "twitter", "linkedin"}

_VAT = re.compile(r"(?<![a-z])[a-z]{2}[ -]?[a-z]?\d(?:[ .]?[\db]){6,12}(?!\d)")
_COMPANY = re.compile(
    r"(?<![a-z])(?:hr[ab]|ste?u?e?r?[.-]* ?(?:nr|nummer)|ust\W*id\w*|vat|gst|sst|tva|btw|[cn]if|tin|ein"
    r"|p\.? ?iva|abn|sire[nt]|kvk|org\w*\W*n\w+|tax id|(?:co|company|reg\w*)\W*(?:no|number|reg))(?![a-z])"
    r"[^\d,;%]{0,16}(\d(?:[ ./-]?\d){4,14})(?![\d,%]|\.\d)"
)
_PHONE_LABEL = r"(?<![a-z])(?:tel\w*|phone|ph|fon|fax|fx|tfn|tlf)(?![a-z])[^\d+(]{0,8}"
_PHONE = re.compile(rf"({_PHONE_LABEL})?(?<![\d/.-])([+(]{{0,2}}\d(?:[ ()/.-]{{0,3}}\d){{6,14}})(?!\d)")
_NORTH_AMERICAN = re.compile(r"(?:1[ -])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[ .-]\d{4}")
_HOST = re.compile(r"(?<![\w.+-])([\w.+-]{1,64}@)?((?:[a-z\d-]{1,63}\.){1,5}[a-z]{2,12})(?![\w@])")


class Identifier(NamedTuple):
    kind: str
    key: str
    """The same however it is printed."""
    shown: str


def find(text: str) -> list[Identifier]:
    """Those in one line. Digits count once, as the kind with the strongest check."""
    found, text = [], fold(text)
    for finder in (_ibans, _vat_numbers, _company_numbers, _telephones, _domains):
        for identifier, start, end in list(finder(text)):
            found.append(identifier)
            text = text[:start] + "|" * (end - start) + text[end:]
    return found


_Found = Iterator[tuple[Identifier, int, int]]


def _digits(text: str) -> str:
    return re.sub("[^0-9]", "", text)


def _ibans(text: str) -> _Found:
    for iban, start, end in find_ibans(text):
        yield Identifier(IBAN, iban.lower(), iban), start, end


def _vat_numbers(text: str) -> _Found:
    for match in _VAT.finditer(text):
        if match[0][:2].upper() in phonenumbers.SUPPORTED_REGIONS and vatin.is_valid(match[0]):
            yield Identifier(VAT, _digits(match[0]), vatin.compact(match[0])), *match.span()


def _company_numbers(text: str) -> _Found:
    """Most registers have no check digit, so the label must vouch for them."""
    for match in _COMPANY.finditer(text):
        yield Identifier(COMPANY, _digits(match[1]), match[1]), *match.span()


def _telephones(text: str) -> _Found:
    """Without a country code, a number needs a label or North America's way of writing it."""
    for match in _PHONE.finditer(text):
        label, number = match.groups()
        region = "US" if _NORTH_AMERICAN.fullmatch(number) else UNKNOWN
        if label or (
            (region != UNKNOWN or "+" in number) and phonenumbers.is_possible_number_string(number, region)
        ):
            yield Identifier(PHONE, _digits(number)[-PHONE_TAIL:], number), *match.span()


def _domains(text: str) -> _Found:
    for match in _HOST.finditer(text):
        mailbox, host = match.groups()
        if not (mailbox or host.startswith("ww") or re.search(r"\.(com|org|net|de|fr|uk|nl|ch|eu)$", host)):
            continue  # a sentence or an abbreviation without a space after its full stop
        name, domain = _splitter()(host)
        if name and domain and (mailbox or name not in PUBLIC_HOSTS):
            shown = match[0] if name in PUBLIC_HOSTS else domain
            yield Identifier(DOMAIN, shown, shown), *match.span()


@cache
def _splitter() -> Callable[[str], tuple[str, str]]:
    from tldextract import TLDExtract

    extract = TLDExtract(suffix_list_urls=(), cache_dir=None)  # or it would fetch the list
    return lambda host: ((parts := extract(host)).domain, parts.top_domain_under_public_suffix)
