"""Remembers which test started each thread, for threads that outlive their test."""

from __future__ import annotations

from _thread import _local, get_ident
from sys import modules

from .protocol import NO_TEST, SHARED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

PLAIN_MARK = 1
_LAST_MARK = 255


class Unmarked:
    """Stands in for a ThreadMark until there are tests."""

    mark = PLAIN_MARK


class ThreadMark(_local):
    """`mark` is the byte that this thread's hits store."""

    mark = PLAIN_MARK

    def __init__(self, choose: Callable[[], int]) -> None:
        self.mark = choose()


def _running_threads() -> dict[int, object]:
    return getattr(modules.get("threading"), "_active", {})


class Starters:
    """Gives the threads of each test a mark of their own."""

    def __init__(self) -> None:
        self.highest_mark = PLAIN_MARK
        self.test_by_mark: dict[int, str] = {}
        self._context = NO_TEST
        self._context_by_thread: dict[object, str] = {}

    def switch(self, context: str) -> None:
        """Threads not seen before were started in the context that ends here."""
        known = self._context_by_thread
        threads = list(_running_threads().values())
        self._context_by_thread = {thread: known.get(thread, self._context) for thread in threads}
        self._context = context
        if self.test_by_mark:
            alive = set(self._context_by_thread.values())
            for mark, test in list(self.test_by_mark.items()):
                if test not in alive:
                    del self.test_by_mark[mark]

    def mark_for_this_thread(self) -> int:
        thread = _running_threads().get(get_ident())
        test = self._context_by_thread.get(thread, self._context)
        if thread is None or test in (NO_TEST, SHARED):
            return PLAIN_MARK
        for mark in range(PLAIN_MARK + 1, _LAST_MARK + 1):
            if self.test_by_mark.setdefault(mark, test) == test:
                self.highest_mark = max(self.highest_mark, mark)
                return mark
        return PLAIN_MARK
