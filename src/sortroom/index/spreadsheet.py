"""Search results as CSV that is safe to open in a spreadsheet."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sortroom.findings import FIELDS
from sortroom.words import printable

COLUMNS = [
    "id",
    "date",
    "date_source",
    "sender",
    "department",
    "status",
    "original_name",
    "path",
    "pages",
    "document_date",
    "stamp_date",
    "stamp_time",
    "received_at",
    "confidence",
    "reason",
    "snippet",
]


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula, also after a semicolon that it splits at."""
    if not isinstance(value, str) or re.fullmatch(r"-\d+\.\d\d", value):
        return value
    return re.sub(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""", r"\1'", printable(value))


def _line(cells: Iterable[object]) -> bytes:
    csv.writer(text := io.StringIO()).writerow(cells)
    return text.getvalue().encode()


def lines(records: Iterable[Mapping[str, Any]], keys: Iterable[str] = ()) -> Iterator[bytes]:
    columns = list(dict.fromkeys([*COLUMNS, *FIELDS, *keys]))
    yield codecs.BOM_UTF8 + _line(map(_cell, columns))  # without the mark, Excel garbles accents
    for record in records:
        yield _line(_cell(record[column]) for column in columns)
