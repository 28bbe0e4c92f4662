"""Finding IBANs in text."""

import re
from collections.abc import Iterator

START = re.compile(r"(?:(?<![A-Z0-9])|(?<=IBAN))(?=([A-Z]{2} ?[0-9]{2}(?:[ .-]{0,2}[A-Z0-9]){11,30}))", re.I)
SHORTEST = 15  # characters, in Norway


def find_ibans(text: str) -> Iterator[tuple[str, int, int]]:
    """Each IBAN whose length and checksum hold, without spaces, with its start and end in the text."""
    for match in START.finditer(text):
        from stdnum import iban, numdb

        ends = [found.end() for found in re.finditer("[A-Za-z0-9]", match[1])]
        compact = "".join(match[1][end - 1] for end in ends).upper()
        structure = numdb.get("iban").info(compact)[0][1].get("bban", "")
        length = 4 + sum(map(int, re.findall("[0-9]+", structure)))
        if SHORTEST <= length <= len(compact) and iban.is_valid(compact[:length], check_country=False):
            yield compact[:length], match.start(1), match.start(1) + ends[length - 1]
