"""What several routes take and give."""

import time
from collections.abc import Iterable
from itertools import takewhile
from typing import Annotated, Any

from pydantic import Field

Record = dict[str, Any]
Name = Annotated[str, Field(min_length=1, max_length=200)]
RECHECK_SECONDS = 20  # that a request waits for the review pile; the daemon checks the rest


def briefly(checked: Iterable[Any], total: int) -> Iterable[Any]:
    deadline = time.monotonic() + RECHECK_SECONDS
    return takewhile(lambda _: time.monotonic() < deadline, checked)
