"""How a fork ends, and how the server knows that it did not just die."""

from __future__ import annotations

from mmap import mmap
from os import _exit, getpid

from . import UnfitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from .exchange import Exchange


class Ending:
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._is_orderly = mmap(-1, 1)
        self.fork = 0

    def enter_fork(self) -> None:
        self.fork = getpid()

    def end(self, *last_answer: object) -> NoReturn:
        if last_answer:
            self._exchange.answer(*last_answer)
        # A test's own fork may come here too.
        if self.fork == getpid():
            self._is_orderly[0] = 1
        _exit(0)

    def review(self, status: int) -> None:
        """In the server, once the fork is gone."""
        was_orderly, self._is_orderly[0] = self._is_orderly[0], 0
        if was_orderly:
            return
        if status == 0:
            raise UnfitError("a test ended the process")
        self._exchange.answer("crashed", f"the process ended with status {status}")
