"""Choosing between two readings of the same date."""

from sortroom.dates import Grammar
from sortroom.imaging import Reading

SURE = 0.9  # probability of a digit; a date with a less certain one is read again
LEGIBLE = 0.7  # the same; below it, a date counts only if another reading agrees


def certainty(reading: Reading, grammar: Grammar) -> float:
    """Return the probability of the least certain digit in the reading's dates, or 0 if it has none."""
    digits = (
        reading.probabilities[index]
        for written in grammar.dates(reading.text)
        for index in range(written.start, written.end)
        if reading.text[index].isdigit()
    )
    return min(digits, default=0.0)


def weakest_digit(reading: Reading) -> float:
    """Return the probability of the least certain digit anywhere in the reading."""
    pairs = zip(reading.text, reading.probabilities, strict=True)
    return min((probability for character, probability in pairs if character.isdigit()), default=0.0)


def surer(first: Reading, second: Reading, grammar: Grammar) -> Reading:
    """Keep the second reading unless the first is surer. Drop two illegible ones that disagree."""
    if certainty(second, grammar) >= SURE:
        return second
    best = max(second, first, key=lambda reading: certainty(reading, grammar))
    one, other = ([written.days for written in grammar.dates(reading.text)] for reading in (first, second))
    return best if one == other or certainty(best, grammar) >= LEGIBLE else Reading("")
