"""A drop-in plugin: vehicle identification numbers whose check digit holds, for a fleet's mail."""

import re
from collections.abc import Iterator

from sortroom import Analyzer, Finding, Scan, hookimpl

VIN = re.compile(r"\b(?=\w*[A-Z])[A-HJ-NPR-Z\d]{17}\b")
VALUES = dict(zip("ABCDEFGHJKLMNPRSTUVWXYZ0123456789", "123456781234579234567890123456789", strict=True))
WEIGHTS = (8, 7, 6, 5, 4, 3, 2, 10, 0, 9, 8, 7, 6, 5, 4, 3, 2)


def is_valid(vin: str) -> bool:
    """The ninth character is a weighted sum of the others, modulo 11."""
    total = sum(int(VALUES[character]) * weight for character, weight in zip(vin, WEIGHTS, strict=True))
    return vin[8] == "0123456789X"[total % 11]


class Vehicle(Analyzer):
    name = "vehicle"
    needs = ("text",)
    provides = ("vin",)

    def analyze(self, scan: Scan) -> Iterator[Finding]:
        for vin in dict.fromkeys(filter(is_valid, VIN.findall(scan.text))):
            yield Finding("vin", vin)


@hookimpl
def sortroom_analyzers() -> list[type[Analyzer]]:
    return [Vehicle]
