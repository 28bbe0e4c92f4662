"""Work that a disk, share, database or broker has refused, and when to try it again."""

import logging
import time
from collections import Counter
from collections.abc import Hashable, Iterator

from sortroom.errors import SortroomError

log = logging.getLogger("sortroom")
RETRY_SECONDS = 2.0  # for one piece of work
BRAKE_SECONDS = 0.25  # after any refusal, so that 20,000 paused scans are not tried flat out


class Pauses[Key: Hashable]:
    def __init__(self) -> None:
        self._paused: dict[Key, tuple[str, float]] = {}
        self._reasons: Counter[str] = Counter()
        self._refused_at = 0.0

    def __contains__(self, key: Key) -> bool:
        return key in self._paused

    def __iter__(self) -> Iterator[Key]:
        return iter(self._paused)

    def __len__(self) -> int:
        return len(self._paused)

    @property
    def reasons(self) -> list[str]:
        return list(self._reasons)

    def refuse(self, key: Key, error: BaseException) -> None:
        foreseen = isinstance(error, SortroomError | OSError)
        reason = str(error) if foreseen else f"{type(error).__name__}: {error}"
        if reason not in self._reasons:
            log.warning("paused, and trying again: %s", reason, exc_info=None if foreseen else error)
        self._reasons[reason] += 1
        self.clear(key, resumed=False)
        self._refused_at = time.monotonic()
        self._paused[key] = reason, self._refused_at

    def clear(self, key: Key, *, resumed: bool = True) -> None:
        if key in self._paused:
            reason = self._paused.pop(key)[0]
            self._reasons[reason] -= 1
            if not self._reasons[reason]:
                del self._reasons[reason]
                if resumed:
                    log.info("resumed after: %s", reason)

    def due(self) -> Key | None:
        """The longest paused, if it is time. It goes to the back, and stays paused until it is cleared."""
        now = time.monotonic()
        for key, (reason, since) in self._paused.items():
            if now - since < RETRY_SECONDS or now - self._refused_at < BRAKE_SECONDS:
                break
            del self._paused[key]
            self._paused[key] = reason, now
            return key
        return None
