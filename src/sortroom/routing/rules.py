"""Whether a rule from config.yaml matches a scan, and why."""

import re

from sortroom.config import Condition, Rule
from sortroom.routing.evidence import ORIGIN_KEYS, Doubt, Evidence
from sortroom.words import fold, phrase_pattern, words

CHEAP_KEYS = (*ORIGIN_KEYS, "sender")


def finding_keys(rule: Rule) -> set[str]:
    return {"text" if key == "words" else key for key in rule.when if key not in ORIGIN_KEYS}


def why_it_matches(rule: Rule, evidence: Evidence) -> str | None:
    """None if it does not. Raises Doubt only if the answer hangs on a condition that cannot be tested."""
    reasons, doubt = [], None
    for key in sorted(rule.when, key=lambda key: key not in CHEAP_KEYS):  # a miss here spares the OCR
        try:
            reason = _test(key, rule.when[key], evidence)
        except Doubt as error:
            doubt = error
            continue
        if reason is None:
            return None
        reasons.append(reason)
    if doubt:
        raise doubt
    return " and ".join(reasons)


def _test(key: str, condition: Condition, evidence: Evidence) -> str | None:
    if key == "words":
        text = fold(evidence.values("text")[0])
        rest = condition.model_copy(update={"equals": ()})
        found = all(re.search(phrase_pattern(words(phrase)), text) for phrase in condition.equals)
        if not (found and _satisfies(evidence.values("text")[0], rest, evidence)):
            return None
        return "the text has " + (", ".join(map(repr, condition.equals)) or "a match")
    values = evidence.values(key)
    if key == "subfolder":  # a folder stands for everything below it
        parts = values[0].split("/")
        values = ["/".join(parts[:end]) for end in range(len(parts), 0, -1)]
    value = next((value for value in values if _satisfies(value, condition, evidence)), None)
    return None if value is None else "the text matches" if key == "text" else f"{key} is {value[:80]!r}"


def _satisfies(value: str, condition: Condition, evidence: Evidence) -> bool:
    plain = fold(value).strip()
    return (
        (not condition.equals or plain in (fold(wanted).strip() for wanted in condition.equals))
        and (not condition.contains or any(fold(wanted) in plain for wanted in condition.contains))
        and (condition.pattern is None or _matches(condition.pattern, value, evidence.pattern_seconds))
        and ((condition.more_than is None and condition.less_than is None) or _in_range(value, condition))
    )


def _matches(pattern: re.Pattern[str], value: str, seconds: float) -> bool:
    import regex  # reads Python's patterns, and can be stopped

    try:
        return bool(regex.search(pattern.pattern, value, timeout=seconds))
    except TimeoutError:
        raise Doubt(f"its pattern {pattern.pattern!r} takes too long on {value[:80]!r}") from None


def _in_range(value: str, condition: Condition) -> bool:
    low, high = condition.more_than, condition.less_than
    answers = {(low is None or n > low) and (high is None or n < high) for n in _readings(value)}
    if len(answers) != 1:
        raise Doubt(f"{value[:80]!r} is {'an ambiguous' if answers else 'not a'} number")
    return answers.pop()


def _readings(value: str) -> set[float]:
    """The numbers that a value can mean, with a point or a comma for decimals: 1,250 has two."""
    digits = re.fullmatch(r"[^\d.,-]*(-?)[^\d.,-]*(\d[\d.,]*)[^\d-]*", re.sub(r"[\s'’]", "", value))
    if not digits:
        return set()
    return {
        float(digits[1] + digits[2].replace(group, "").replace(decimal, "."))
        for group, decimal in (",.", ".,")
        if re.fullmatch(rf"(\d+|[1-9]\d{{0,2}}([{group}]\d{{3}})+)([{decimal}]\d*)?", digits[2])
    }
