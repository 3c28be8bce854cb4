"""The live functions of a loaded source, and the code that each of them can be given."""

from __future__ import annotations

from . import UnfitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType, FunctionType
    from typing import Any

    from .plan import FunctionKey, Mutant

    # A function, the name of one of its attributes, and the value to give it.
    Change = tuple[FunctionType, str, Any]

_CODE = type((lambda: None).__code__)
# CO_GENERATOR, CO_COROUTINE and CO_ASYNC_GENERATOR.
_KIND_FLAGS = 0x20 | 0x80 | 0x200


def codes_within(module: CodeType) -> Iterator[CodeType]:
    pending = [module]
    while pending:
        code = pending.pop()
        yield code
        pending += [constant for constant in code.co_consts if type(constant) is _CODE]


def key_of(code: CodeType) -> FunctionKey:
    return code.co_firstlineno, code.co_name


def _codes_by_key(module: CodeType) -> dict[FunctionKey, CodeType]:
    """Without those that share a key, as two lambdas on one line do."""
    namesakes: dict[FunctionKey, list[CodeType]] = {}
    for code in codes_within(module):
        namesakes.setdefault(key_of(code), []).append(code)
    return {key: codes[0] for key, codes in namesakes.items() if len(codes) == 1}


def apply(changes: list[Change]) -> None:
    for function, name, value in changes:
        setattr(function, name, value)


class LiveFunctions:
    """A function that is not among these keeps its watches, which give it away in a trial."""

    def __init__(self, watched: CodeType, counted: CodeType) -> None:
        self._watched = _codes_by_key(watched)
        self._counted = _codes_by_key(counted)
        self._functions: dict[FunctionKey, list[FunctionType]] = {}

    def add(self, function: FunctionType) -> None:
        key = key_of(function.__code__)
        if key in self._watched and key in self._counted:
            self._functions.setdefault(key, []).append(function)

    def to_watched(self) -> list[Change]:
        return self._to(self._watched)

    def to_counted(self) -> list[Change]:
        return self._to(self._counted)

    def _to(self, codes: dict[FunctionKey, CodeType]) -> list[Change]:
        functions = self._functions.items()
        return [(it, "__code__", codes[key]) for key, alike in functions for it in alike]

    def closures_around(self, mutant: Mutant) -> dict[FunctionKey, tuple[str, ...]]:
        """The free names of the live functions around the edit."""
        keys = [key for key in mutant.functions if key in self._functions]
        return {key: self._counted[key].co_freevars for key in keys}

    def to_mutated(self, mutant: Mutant, module: CodeType) -> list[Change]:
        codes = _codes_by_key(module)
        changes: list[Change] = []
        for key in self.closures_around(mutant):
            if key not in codes or _shape(codes[key]) != _shape(self._counted[key]):
                raise UnfitError(f"the edit changes the names or the kind of {key[1]}")
            changes += [(function, "__code__", codes[key]) for function in self._functions[key]]
        return changes

    def to_default(self, mutant: Mutant, value: object) -> list[Change]:
        functions = self._functions.get(mutant.functions[-1], [])
        return [_with_default(function, mutant.site_details[0], value) for function in functions]


def _shape(code: CodeType) -> object:
    """What the code around a function, or a decorator, may count on."""
    return code.co_freevars, code.co_flags & _KIND_FLAGS


def _with_default(function: FunctionType, name: str, value: object) -> Change:
    code = function.__code__
    positional = code.co_varnames[: code.co_argcount]
    if name not in positional:
        return function, "__kwdefaults__", {**(function.__kwdefaults__ or {}), name: value}
    defaults = list(function.__defaults__ or ())
    defaults[positional.index(name) - len(positional)] = value
    return function, "__defaults__", tuple(defaults)
