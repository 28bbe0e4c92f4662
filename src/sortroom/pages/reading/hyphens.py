"""A page's lines as running text, in which a word that was broken at a line's end is whole again."""

from collections.abc import Sequence

import regex

from sortroom.findings import Line

BROKEN = regex.compile(r"(?<![\w-])((?=\w)[\w-]*\p{L}\p{M}*)[-\u00ad\u2010\u2011\u00ac\u2e17]$")
REST = regex.compile(r"(\p{L}[\p{L}\p{M}]*)\S*")
CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw", "sowie", "och", "og", "eller", "ja", "és"})
"""After these the hyphen stands for a shared ending, as in "pre- and post-war"."""
LEADING = 1.6  # line heights of paper between two lines of one paragraph: double spacing has about 1.4
LOOK_AHEAD = 8  # lines: OCR may give the other columns of a row before the next row


def running_text(lines: Sequence[Line]) -> str:
    """The rest of a broken word moves up to its start. Boxes are on the upright page."""
    texts = [line.text for line in lines]
    page = "\n".join(texts).casefold()
    emptied = set()
    for number in reversed(range(len(lines))):  # from the end, since a word may span three lines
        if not (start := BROKEN.search(texts[number])) or (below := _next_line(lines, number)) is None:
            continue
        if (rest := REST.match(texts[below])) and rest[1] not in CONJUNCTIONS:
            hyphen = "-" if _is_double(start[1], rest[1], page) else ""
            texts[number] = texts[number][:-1] + hyphen + rest[0]
            texts[below] = texts[below][rest.end() :].lstrip()
            emptied.add(below)
    return "\n".join(text for number, text in enumerate(texts) if text or number not in emptied)


def _next_line(lines: Sequence[Line], number: int) -> int | None:
    box = lines[number].box
    for later in range(number + 1, min(number + 1 + LOOK_AHEAD, len(lines))):
        other = lines[later].box
        is_below = -box.height / 2 < other.y - box.bottom < LEADING * max(box.height, other.height)
        if is_below and other.x < box.right and box.x < other.right:
            return later
    # At the foot of a column, the text goes on at the head of the next.
    is_at_head = (after := lines[number + 1 : number + 2]) and after[0].box.bottom < box.y
    return number + 1 if is_at_head and after[0].text[:1].islower() else None


def _is_double(start: str, rest: str, page: str) -> bool:
    """Whether the hyphen belongs to the word. The page's own spelling elsewhere decides, or else the case."""
    if rest[0].isupper() and not start.isupper():
        return True
    if f"{start}-{rest}".casefold() in page:
        return True
    if f"{start}{rest}".casefold() in page:
        return False
    return start.isupper() or len(start) == 1 or ("-" in start and start.islower())
