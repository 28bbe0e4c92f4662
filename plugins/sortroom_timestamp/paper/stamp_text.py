"""How the text of fax headers and rubber stamps differs from a typed date."""

import re
from collections.abc import Sequence

from sortroom import Line
from sortroom.dates import Grammar, WrittenDate, label_in, time_beside

FAX_MARGIN = 0.12  # of the page's height: a received page is often shrunk, which moves its header down

# The bands of a date stamp carry a month of three or four capitals, and no comma.
_BAND = re.compile(r"[A-ZÄÉÛ0]{3,4}[ .-]*\d ?\d?[ .']*\d[\d ]+|\d ?\d?[ .-]*[A-ZÄÉÛ0]{3,4}[ .']*\d[\d ]+")
_FAX_SIGNS = re.compile(
    r"fax|\btel\b|\bp(age|g)?[ .:]*\d|\b(seite|s\.|pag\w*\.?) ?\d|\bfrom\b|\bfr\b|\bid ?:|\bno\. ?\d"
    r"|\d{3}[ )-]*\d{3}[ -]*\d{4}|\+\d\d|0\d\d\b|\b\d\d? ?/ ?\d\d?\b|\d{7}",
    re.IGNORECASE,
)


def is_band_date(written: WrittenDate) -> bool:
    """Tell whether a date is spelled as a rubber date stamp spells it: JUL 10 1984."""
    return written.month_is_word and bool(_BAND.fullmatch(written.text))


def is_fax_header(row: Sequence[Line], grammar: Grammar) -> bool:
    """Tell whether a row is a fax machine's: at the edge, with an unlabelled date and a time."""
    if not row or FAX_MARGIN < row[0].box.y < 1 - FAX_MARGIN / 2:
        return False
    text = "  ".join(line.text for line in row)
    return any(
        time_beside(text, written)
        and (label_in(text[: written.start]) is None or has_fax_signs(row, grammar))
        for written in grammar.dates(text)
    )


def has_fax_signs(row: Sequence[Line], grammar: Grammar) -> bool:
    """Tell whether a row has, apart from its dates, a page count, a telephone number or the like."""
    text = "  ".join(line.text for line in row)
    for written in grammar.dates(text):
        text = text.replace(written.text, " ")
    return bool(_FAX_SIGNS.search(text))
