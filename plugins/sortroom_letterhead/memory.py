"""The letterheads of confirmed scans, indexed by their terms."""

from collections import defaultdict
from collections.abc import Iterator

from .letterhead import Letterhead, Term

CANDIDATES = 4  # senders that are compared with a page, however many are known
CROWD = 12  # senders: a term that more have shown is not looked up
PRESENCE = 0.04  # what another sender's showing a term counts for, besides its weight there


class Memory:
    def __init__(self) -> None:
        self.heads: dict[str, list[Letterhead]] = {}
        self.own: set[str] = set()
        """The user's own names. They take terms away from others, and are never candidates."""
        self._holders: dict[str, dict[str, float]] = defaultdict(dict)

    def remember(self, sender: str, heads: list[Letterhead]) -> None:
        """Replace what is known of a sender."""
        for key in {key for head in self.heads.pop(sender, ()) for key in head.weights}:
            del self._holders[key][sender]
        for head in heads:
            self.heads.setdefault(sender, []).append(head)
            for key, weight in head.weights.items():
                self._holders[key][sender] = max(weight, self._holders[key].get(sender, 0))

    def holders(self, key: str) -> dict[str, float]:
        return self._holders.get(key, {})

    def rivalry(self, key: str, sender: str, but: int = 0) -> float:
        """The other senders' claims to a term, but for the strongest so many."""
        holders = self.holders(key)
        if len(holders) > CROWD:
            return 1
        return sum(
            sorted((w + PRESENCE for other, w in holders.items() if other != sender), reverse=True)[but:]
        )

    def claim(self, term: Term, sender: str) -> float:
        """A term's weight, less if others have shown it too or if the sender shows it only now and then."""
        heads = self.heads[sender]
        steady = (sum(term.key in head.weights for head in heads) + 1) / (len(heads) + 1)
        return max(term.weight - self.rivalry(term.key, sender), 0) * steady

    def candidates(self, page: Letterhead) -> Iterator[str]:
        votes: dict[str, float] = defaultdict(float)
        for key, weight in page.weights.items():
            if len(holders := self.holders(key)) <= CROWD:
                for sender, theirs in holders.items():
                    votes[sender] += weight * theirs / len(holders)
        return iter(sorted(votes.keys() - self.own, key=lambda sender: (-votes[sender], sender))[:CANDIDATES])
