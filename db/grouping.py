"""Group commit. Waiting for the disk takes longer than a save does, so saves share the wait."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import Connection

T = TypeVar("T")


@dataclass
class _Turn:
    work: Callable[[Connection], Any]
    over: bool = False
    stored: bool = False
    result: Any = None


class Group:
    def __init__(self, write: Callable[[], AbstractContextManager[Connection]]) -> None:
        self._write = write
        self._changed = threading.Condition()
        self._waiting: list[_Turn] = []
        self._busy = False

    def run(self, work: Callable[[Connection], T]) -> T:
        """Do the work in one transaction with that of other threads, and return once committed."""
        mine = _Turn(work)
        with self._changed:
            self._waiting.append(mine)
            self._changed.wait_for(lambda: mine.over or not self._busy)
            turns: list[_Turn] = []
            if not mine.over:
                turns, self._waiting, self._busy = self._waiting, [], True
        if turns:
            self._lead(turns)
        if mine.stored:
            result: T = mine.result
            return result
        # The group failed. Each tries alone, so that only the one at fault gets the error.
        with self._write() as connection:
            return work(connection)

    def _lead(self, turns: list[_Turn]) -> None:
        stored = False
        try:
            with suppress(Exception):
                with self._write() as connection:
                    for turn in turns:
                        turn.result = turn.work(connection)
                stored = True
        finally:
            with self._changed:
                for turn in turns:
                    turn.over, turn.stored = True, stored
                self._busy = False
                self._changed.notify_all()
