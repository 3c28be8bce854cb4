"""The objects that code on a warm stage holds among its constants.

Like a `Probe`, each is a bytearray with a `hex`, so that code which holds one can be marshalled.
"""

from __future__ import annotations

from _operator import add, eq, ge, gt, le, length_hint, lt, ne, sub
from itertools import chain, repeat
from sys import maxsize
from time import process_time

from ..compiler import MuffledWarnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from .plan import Mutant

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "<": lt,
    "<=": le,
    ">": gt,
    ">=": ge,
    "==": eq,
    "!=": ne,
    "+": add,
    "-": sub,
}
# Operators on these run none of the program's code.
_PLAIN_TYPES = (int, bool, float, str, type(None))

# Past its step limit, a test has this long to end. The clock is read once in so many steps.
_GRACE_SECONDS = 0.1
_STEPS_BETWEEN_LOOKS = 16


class _Constant(bytearray):
    __slots__ = ("hex",)
    hex: Any

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__


class Steps(_Constant):
    """Each call of `hex` is a step. It runs no Python code until the limit is passed."""

    __slots__ = ("_deadline", "_left", "_limit", "on_excess")

    def __init__(self) -> None:
        self.on_excess: Callable[[], object] = int
        self.allow(maxsize)

    def allow(self, limit: int) -> None:
        self._limit = min(limit, maxsize)
        self._left: Iterator[object] = repeat(None, self._limit)
        self._deadline = 0.0
        self.hex = chain(self._left, iter(self._overstep, self)).__next__

    def _overstep(self) -> None:
        now = process_time()
        self._deadline = self._deadline or now + _GRACE_SECONDS
        if now > self._deadline:
            self.on_excess()
        more = repeat(None, _STEPS_BETWEEN_LOOKS)
        self.hex = chain(more, iter(self._overstep, self)).__next__

    def taken(self) -> int:
        return self._limit - length_hint(self._left)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return bytes, ()


class Infections:
    """The mutants that would have made a difference lately."""

    def __init__(self) -> None:
        self._closed: list[Watch] = []
        self.listen: Callable[[Mutant], object] | None = None

    def add(self, watch: Watch) -> None:
        self._closed.append(watch)
        if self.listen:
            self.listen(watch.mutant)

    def take(self) -> set[int]:
        numbers = set()
        while self._closed:
            watch = self._closed.pop()
            watch.hex = None
            numbers.add(watch.mutant.number)
        return numbers


class Watch(_Constant):
    """Stands at a mutant's site. `hex` is None until the mutant would have made a difference.

    From then on it is `tuple`, which is true, and hands on a pair of operands as it is.
    """

    __slots__ = ("_infections", "apply", "default", "marker", "mutant", "see", "sees_equals")

    def __init__(self, mutant: Mutant, infections: Infections) -> None:
        self.hex = None
        self.mutant = mutant
        self._infections = infections
        self.apply: Any = None
        self.see: Callable[..., object] = self.infect
        if mutant.site_kind == "operation":
            self.apply = _OPERATORS[mutant.site_details[0]]
            self.see = self._operands_watcher(*mutant.site_details[1:])
        elif mutant.site_kind == "default":
            self.default = value_of(mutant.site_details[1])
            self.see = self._see_argument
        # In a survey it stands in for a default, so that an equal argument is not taken for that.
        self.marker = object()
        self.sees_equals = True

    def infect(self) -> bool:
        self.hex = tuple
        self._infections.add(self)
        return True

    def _operands_watcher(self, part: str, mutated: str) -> Callable[..., object]:
        apply = self.apply
        other = _OPERATORS[mutated] if part == "operator" else value_of(mutated)

        def is_same(left: Any, right: Any) -> bool:
            usual = apply(left, right)
            if part == "operator":
                result = other(left, right)
            else:
                result = apply(other, right) if part == "left" else apply(left, other)
            # Equal floats may still differ, in the sign of zero.
            return type(usual) is type(result) is not float and bool(usual == result)

        def see(operands: tuple[Any, Any]) -> tuple[Any, Any]:
            left, right = operands
            try:
                if _is_plain(left) and _is_plain(right) and is_same(left, right):
                    return operands
            except (TypeError, ArithmeticError):
                pass
            self.infect()
            return operands

        return see

    def _see_argument(self, value: object) -> None:
        is_equal = self.sees_equals and type(value) is type(self.default) and value == self.default
        if is_equal or value is self.marker:
            self.infect()

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        """The copy is not watched, so it may do anything."""
        self.infect()
        return type, ("Watch", (), {"hex": tuple, "apply": self.apply, "marker": self.marker})


def _is_plain(value: object) -> bool:
    # Comparing types could call a metaclass.
    return type(type(value)) is type and type(value) in _PLAIN_TYPES


def value_of(literal: str) -> Any:
    # `eval` of a string would repeat the warnings that compiling the source has given.
    with MuffledWarnings():
        return eval(f"({literal})", {})
