"""The number that a value stands for."""

import re


def readings(value: str) -> set[float]:
    """With a point or a comma for decimals, so 1,250 has two. A unit may stand before or after it."""
    digits = re.fullmatch(
        r"[^\d.,-]*(-?)[^\d.,-]*(\d[\d.,]{0,30})[^\d-]*", re.sub(r"[\s'’]", "", value[:200])
    )
    if not digits:
        return set()
    return {
        float(digits[1] + digits[2].replace(group, "").replace(decimal, "."))
        for group, decimal in (",.", ".,")
        if re.fullmatch(rf"(\d+|[1-9]\d{{0,2}}([{group}]\d{{3}})+)([{decimal}]\d*)?", digits[2])
    }


def number(value: str) -> float | None:
    """None unless it has exactly one reading."""
    return found.pop() if len(found := readings(value)) == 1 else None
