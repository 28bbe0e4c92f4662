"""What several routes take and give."""

import time
from collections.abc import Iterable
from itertools import takewhile
from typing import Annotated, Any

from pydantic import Field

Record = dict[str, Any]
Name = Annotated[str, Field(min_length=1, max_length=200)]
RECHECK_SECONDS = 20  # that a request waits for the review pile; the daemon checks the rest
SMALL_PILE = 40  # scans in review, which take about a second to check


def briefly(checked: Iterable[Any], total: int) -> Iterable[Any]:
    deadline = time.monotonic() + RECHECK_SECONDS
    return takewhile(lambda _: time.monotonic() < deadline, checked)


def if_small(checked: Iterable[Any], total: int) -> Iterable[Any]:
    """A clerk who works through a heap must not wait for all of it after each scan."""
    return briefly(checked, total) if total <= SMALL_PILE else ()
