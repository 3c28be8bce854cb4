"""Sees which mutants would make a difference, while the code runs as it is."""

from __future__ import annotations

from _operator import add, eq, ge, gt, le, lt, ne, sub

from ..compiler import MuffledWarnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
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



class Constant(bytearray):
    """Code holds it among its constants. `Probe` explains the odd base class and name."""

    __slots__ = ("hex",)
    hex: Any

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__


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


class Watch(Constant):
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
