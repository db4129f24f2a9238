"""Slowing down whoever guesses passwords."""

import time
from collections import deque

_WINDOW_SECONDS = 300
# Guesses from one address soon stop, and alone cannot lock a name's owner out from another.
_PER_PAIR, _PER_ADDRESS, _PER_NAME = 5, 30, 30


class Throttle:
    """An attempt counts from its start, so that many at once gain nothing."""

    def __init__(self) -> None:
        self._attempts: deque[tuple[float, str, str]] = deque()

    def seconds_to_wait(self, name: str, address: str) -> float:
        """Zero lets this attempt go ahead, and counts it until it `succeeded`."""
        now = time.monotonic()
        while self._attempts and self._attempts[0][0] <= now - _WINDOW_SECONDS:
            self._attempts.popleft()
        limits = (
            (_PER_PAIR, [at for at, *pair in self._attempts if pair == [name, address]]),
            (_PER_ADDRESS, [at for at, _, source in self._attempts if source == address]),
            (_PER_NAME, [at for at, tried, _ in self._attempts if tried == name]),
        )
        if blocking := [times[-limit] for limit, times in limits if len(times) >= limit]:
            return max(blocking) + _WINDOW_SECONDS - now
        self._attempts.append((now, name, address))
        return 0

    def succeeded(self, name: str, address: str) -> None:
        self._attempts = deque(each for each in self._attempts if each[1:] != (name, address))
