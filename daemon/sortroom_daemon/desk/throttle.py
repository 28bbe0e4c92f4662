"""Slowing down the guessing of passwords."""

import math
import threading
import time

from fastapi import HTTPException

from sortroom.errors import Forbidden
from sortroom.mailroom import Mailroom
from sortroom.operations import User, accounts
from sortroom.words import name_key

FREE_TRIES, LONGEST_WAIT = 3, 300  # then the wait doubles, from two seconds up to so many
FORGOTTEN_SECONDS = 3600
BUSY_SECONDS = 5  # that a request waits for others' passwords to be checked


class Throttle:
    """By name, known or not: behind a proxy, everybody has the same address."""

    def __init__(self) -> None:
        self._failures: dict[str, tuple[int, float]] = {}
        self._lock = threading.Lock()  # one check at a time, since each takes 64 MB

    def check(self, room: Mailroom, name: str, password: str) -> User:
        if not self._lock.acquire(timeout=BUSY_SECONDS):
            raise HTTPException(429, "Too many people are signing in. Try again.")
        try:
            return self._check(room, name, password)
        finally:
            self._lock.release()

    def _check(self, room: Mailroom, name: str, password: str) -> User:
        key, now = name_key(name), time.monotonic()
        self._failures = {k: each for k, each in self._failures.items() if now - each[1] < FORGOTTEN_SECONDS}
        count, at = self._failures.get(key, (0, now))
        wait = math.ceil(at + min(2 ** (count - FREE_TRIES + 1), LONGEST_WAIT) - now)
        if count >= FREE_TRIES and wait > 0:
            raise HTTPException(
                429, f"Too many wrong passwords. Try again in {wait} s.", {"Retry-After": str(wait)}
            )
        try:
            user = accounts.with_password(room, name, password)
        except Forbidden:
            self._failures[key] = count + 1, time.monotonic()
            raise
        self._failures.pop(key, None)
        return user
