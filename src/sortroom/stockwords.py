"""The wording that forms, tills and letters have in common, and that therefore names nobody."""

from functools import cache
from importlib.resources import files


@cache
def _words() -> frozenset[str]:
    lines = files(__package__).joinpath("stockwords.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def is_stock_word(word: str) -> bool:
    """Whether a folded word is a heading, a label, a legal form or the like."""
    return word.replace("ß", "ss") in _words()
