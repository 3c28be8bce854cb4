"""Catches endless loops. A step is a pass of a loop, or a call.

Each function counts its own, and the busiest stands for the test. A sum would hide a loop that
runs a hundred times as often as usual behind all the other code.
"""

from __future__ import annotations

from _operator import length_hint
from itertools import chain, repeat
from sys import maxsize
from time import process_time

from .watches import Constant

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

# Past its limit, a test has this long to end. The clock is read once in so many steps.
_GRACE_SECONDS = 0.25
_STEPS_BETWEEN_LOOKS = 16


class Counter(Constant):
    """Each call of `hex` is a step. From the second up to the limit, it runs no Python code."""

    __slots__ = ("_steps",)

    def __init__(self, steps: Steps) -> None:
        self._steps = steps
        self.rewind()

    def rewind(self) -> None:
        self.hex = self._first_step

    def _first_step(self) -> None:
        self._go_on_for(self._steps.allowance_for(self))

    def _overstep(self) -> None:
        self._steps.note_excess()
        self._go_on_for(repeat(None, _STEPS_BETWEEN_LOOKS))

    def _go_on_for(self, allowance: Iterator[None]) -> None:
        self.hex = chain(allowance, iter(self._overstep, self)).__next__

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return bytes, ()


class Steps:
    def __init__(self) -> None:
        self.on_endless: Callable[[], object] = lambda: None
        self._limit = maxsize
        self._deadline = 0.0
        self._allowances: dict[Counter, Iterator[None]] = {}

    def allow(self, limit: int) -> None:
        """Starts to count anew."""
        self._limit = min(limit, maxsize)
        self._deadline = 0.0
        while self._allowances:
            self._allowances.popitem()[0].rewind()

    def taken(self) -> int:
        allowances = list(self._allowances.values())
        return max([1 + self._limit - length_hint(it) for it in allowances], default=0)

    def allowance_for(self, counter: Counter) -> Iterator[None]:
        allowance = self._allowances[counter] = repeat(None, self._limit)
        return allowance

    def note_excess(self) -> None:
        now = process_time()
        self._deadline = self._deadline or now + _GRACE_SECONDS
        if now > self._deadline:
            self.on_endless()
