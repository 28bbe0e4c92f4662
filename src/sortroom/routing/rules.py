"""Whether a rule from config.yaml matches a scan, and why."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial

from sortroom.config import Condition, Rule, When
from sortroom.findings import MAIL_KEYS, ORIGIN_KEYS
from sortroom.quantities import readings
from sortroom.routing.evidence import Doubt, Evidence
from sortroom.words import fold, phrase_pattern, words

CHEAP_KEYS = (*ORIGIN_KEYS, *MAIL_KEYS, "sender")


def finding_keys(rule: Rule) -> set[str]:
    return {"text" if key == "words" else key for key, _ in rule.when.every if key not in ORIGIN_KEYS}


def why_it_matches(when: When, evidence: Evidence) -> str | None:
    """None if it does not. Raises Doubt only if the answer hangs on a condition that cannot be tested."""
    cheap_first = sorted(when.conditions, key=lambda key: key not in CHEAP_KEYS)  # a miss here spares the OCR
    tests = [partial(_test, key, when.conditions[key]) for key in cheap_first]
    tests += [partial(_any, when.any)] if when.any else []
    tests += [partial(_not, when.unless)] if when.unless else []
    reasons = _until(tests, evidence, holds=False)
    return None if None in reasons else " and ".join(filter(None, reasons))


def _any(alternatives: tuple[When, ...], evidence: Evidence) -> str | None:
    return _until([partial(why_it_matches, each) for each in alternatives], evidence, holds=True)[-1]


def _not(when: When, evidence: Evidence) -> str | None:
    if why_it_matches(when, evidence) is None:
        return f"the exception for {', '.join(dict(when.every))} does not apply"
    return None


def _until(
    tests: Sequence[Callable[[Evidence], str | None]], evidence: Evidence, *, holds: bool
) -> list[str | None]:
    """The tests' answers, up to the first that settles the matter."""
    answers, doubt = [], None
    for test in tests:
        try:
            answers.append(test(evidence))
        except Doubt as error:
            doubt = error
            continue
        if (answers[-1] is not None) == holds:
            return answers
    if doubt:
        raise doubt
    return answers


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
    bounds = condition.more_than, condition.less_than
    low, high = (bound.toordinal() if isinstance(bound, date) else bound for bound in bounds)
    if any(isinstance(bound, date) for bound in bounds):
        try:
            numbers = {float(date.fromisoformat(value[:10]).toordinal())}
        except ValueError:
            raise Doubt(f"{value[:80]!r} is not a date") from None
    else:
        numbers = readings(value)
    answers = {(low is None or n > low) and (high is None or n < high) for n in numbers}
    if len(answers) != 1:
        raise Doubt(f"{value[:80]!r} is {'an ambiguous' if answers else 'not a'} number")
    return answers.pop()
