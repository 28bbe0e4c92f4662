"""The tokens of a text, and the other ways in which people write them."""

import re
import unicodedata
from collections.abc import Iterator

from sortroom.words import fold

TOKEN = re.compile(r"[^\W_]+")
UNSPACED = (
    "\u0e01-\u0eff\u1780-\u17ff\u3005-\u3007\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3\uff66-\uff9f"
    "\U00020000-\U0003ffff"
)
"""Thai, Lao, Khmer, Japanese, Chinese and Korean, in which a word does not end at a space."""
_PIECE = re.compile(rf"(?=\w)[{UNSPACED}]|[^\W_{UNSPACED}]+")
_HAS_UNSPACED = re.compile(f"[{UNSPACED}]")

# Letters that Unicode does not take apart, and what people type for a letter that their keyboard lacks.
_BARE = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj"})

# The endings of a singular and its plural, in bare letters, for the languages of Western Europe.
_PLURALS = (
    *(("", plural) for plural in ("s", "es", "x", "e", "n", "en", "er", "nen", "se")),
    *(("y", "ies"), ("f", "ves"), ("fe", "ves"), ("man", "men"), ("is", "es"), ("ix", "ices"), ("um", "a")),
    *(("al", "aux"), ("ail", "aux"), ("z", "ces"), ("ao", "oes"), ("al", "ais"), ("el", "eis"), ("m", "ns")),
    *(("a", "e"), ("o", "i"), ("e", "i"), ("ca", "che"), ("co", "chi"), ("io", "i")),
    *(("o", "en"), ("a", "en")),
    *(("um", "en"), ("uur", "uren"), ("aat", "aten"), ("ief", "ieven"), ("heid", "heden")),
)
SHORTEST_SINGULAR = 4  # letters, or one fewer before a plain -s or -es: "car" is no singular of "care"

SHORTEST_NUMBER, LONGEST_NUMBER = 4, 34  # characters: from "1 250" to the longest IBAN
_GROUP = r"(?:[A-Za-z]{0,4}\d[A-Za-z\d]*|[A-Z]{1,4})(?![^\W_])"
# An amount ends a run, or each row of a table would be one long number.
_RUN = re.compile(
    rf"(?<![^\W_]){_GROUP}(?:(?<![.,]\d\d)(?:[ \xa0\u202f\u2009.,'’]|\)? ?[-/] ?|\) ?| \(){_GROUP})+"
)
_LABELLED_NUMBER = re.compile(r"(?<![^\W_])([A-Za-z]{1,3})(\d{6,})(?![^\W_])")


def folded(text: str) -> str:
    """As SQLite's tokenizer folds it, and as long as the text's composed form."""
    return fold(text).replace("ς", "σ").replace("\N{MICRO SIGN}", "μ")


def tokens(text: str) -> list[str]:
    return TOKEN.findall(folded(text))


def spellings(word: str) -> list[str]:
    """In bare letters, and with umlauts spelled out if it has any."""
    if word.isascii():
        return [word.lower()]
    lower = unicodedata.normalize("NFKC", word).casefold()
    forms = (
        unicodedata.normalize("NFD", form.translate(_BARE)) for form in (lower, lower.translate(_SPELLED_OUT))
    )
    bare = (unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", form)) for form in forms)
    return list(dict.fromkeys(bare))


def _is_singular(word: str, plural_ending: str) -> bool:
    return word.isalpha() and len(word) >= SHORTEST_SINGULAR - (plural_ending in ("s", "es", "ies"))


def singulars(word: str) -> list[str]:
    """What a word may be the plural of. Most of these are no words, and so are never found."""
    made = ((word.removesuffix(many) + one, many) for one, many in _PLURALS if word.endswith(many))
    return [singular for singular, many in made if _is_singular(singular, many)]


def plurals(word: str) -> list[str]:
    return [
        word.removesuffix(one) + many
        for one, many in _PLURALS
        if word.endswith(one) and _is_singular(word, many)
    ]


def is_unspaced(text: str) -> bool:
    return not text.isascii() and bool(_HAS_UNSPACED.search(text))


def pieces(text: str) -> list[str]:
    """Its tokens, with each character of an unspaced script as one."""
    return _PIECE.findall(folded(unicodedata.normalize("NFKC", text)))


def is_number(joined: str) -> bool:
    return SHORTEST_NUMBER <= len(joined) <= LONGEST_NUMBER and 2 * sum(map(str.isdigit, joined)) >= len(
        joined
    )


def _numbers(text: str) -> Iterator[str]:
    """Groups of digits joined up. A number may share its line with others, so several stretches are tried."""
    for run in _RUN.findall(text):
        groups = TOKEN.findall(run.lower())
        for start, first in enumerate(groups):
            begins = start == 0 or not first.isdigit() or groups[start - 1].isalpha()
            joined = first
            for end, group in enumerate(groups[start + 1 : start + LONGEST_NUMBER], start + 2):
                if len(joined := joined + group) > LONGEST_NUMBER:
                    break
                if (begins or end == len(groups)) and is_number(joined):
                    yield joined
    for label, digits in _LABELLED_NUMBER.findall(text):
        yield from (label.lower(), digits)


def extra_tokens(text: str) -> str:
    """What is indexed beside the text's own tokens, for words whose ends no space shows."""
    unspaced = pieces(" ".join(filter(is_unspaced, text.splitlines()))) if is_unspaced(text) else []
    return " ".join([*dict.fromkeys(_numbers(text)), *unspaced])
