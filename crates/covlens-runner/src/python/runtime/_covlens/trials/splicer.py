"""Puts step counters and watches into CPython's syntax tree of a file.

Placeholder 0 stands for each function's `Counter`, and the others for each mutant's `Watch`, in order.
"""

from __future__ import annotations

import _ast

from ..probes import PLACEHOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from .plan import FunctionKey, Mutant

_LOAD = _ast.Load()
_LOOPS = (_ast.For, _ast.AsyncFor, _ast.While)
_DEFINITIONS = (_ast.FunctionDef, _ast.AsyncFunctionDef)
# Python may keep these as text. Before 3.12, positions within an f-string are unreliable.
_UNTOUCHED_FIELDS = ("annotation", "returns", "type_params", "ctx", "op", "ops")
_UNTOUCHED_NODES = (_ast.JoinedStr, _ast.Constant, _ast.Name)


def count_loops(module: Any) -> list[int]:
    return _Splicer((), {}, counts_calls=False).splice(module)


def watch(module: Any, mutants: Sequence[Mutant]) -> list[int]:
    """Counts calls too. Returns the numbers of the mutants whose sites were not found."""
    return _Splicer(mutants, {}, counts_calls=True).splice(module)


def prepare_mutated(module: Any, closures: Mapping[FunctionKey, Sequence[str]]) -> list[int]:
    """Counts calls too. Keeps the names in `closures` free, so that the old cells still fit."""
    return _Splicer((), closures, counts_calls=True).splice(module)


class _Splicer:
    def __init__(
        self,
        mutants: Sequence[Mutant],
        closures: Mapping[FunctionKey, Sequence[str]],
        counts_calls: bool,
    ) -> None:
        self._closures = closures
        self._counts_calls = counts_calls
        self._unplaced: dict[tuple[str, object], list[tuple[int, Mutant]]] = {}
        for index, mutant in enumerate(mutants, start=1):
            place = mutant.site_span or mutant.functions[-1]
            self._unplaced.setdefault((mutant.site_kind, place), []).append((index, mutant))

    def splice(self, module: Any) -> list[int]:
        # A stack of its own, since the program's may be nearly full. Children come first.
        places: list[tuple[Any, str]] = []
        pending = [module]
        while pending:
            node = pending.pop()
            for field in node._fields:
                value = None if field in _UNTOUCHED_FIELDS else getattr(node, field, None)
                children = value if type(value) is list else [value]
                children = [child for child in children if isinstance(child, _ast.AST)]
                if children:
                    places.append((node, field))
                    pending += [it for it in children if not isinstance(it, _UNTOUCHED_NODES)]
        for node, field in reversed(places):
            value = getattr(node, field)
            if type(value) is list:
                value[:] = [new for child in value for new in self._in_place_of(child)]
            else:
                setattr(node, field, self._in_place_of(value)[0])
        return [mutant.number for site in self._unplaced.values() for _, mutant in site]

    def _in_place_of(self, node: Any) -> list[Any]:
        if isinstance(node, _ast.expr):
            if isinstance(node, _ast.Lambda):
                self._keep_closure_of_lambda(node)
            return [self._watched_expression(node) if self._unplaced else node]
        if isinstance(node, _ast.comprehension):
            syntax = _Syntax(node.target)
            node.ifs.insert(0, _ast.UnaryOp(_ast.Not(), syntax.step(), **syntax.at))
        elif isinstance(node, _LOOPS):
            syntax = _Syntax(node.body[0])
            node.body.insert(0, syntax.statement(syntax.step()))
        elif isinstance(node, _DEFINITIONS) and self._counts_calls:
            self._add_entry(node)
        elif isinstance(node, _ast.stmt):
            watches = self._take("statement", _span(node))
            syntax = _Syntax(node)
            return [*[syntax.statement(syntax.gate(index)) for index, _ in watches], node]
        return [node]

    def _take(self, kind: str, place: object) -> list[tuple[int, Mutant]]:
        return self._unplaced.pop((kind, place), [])

    def _watched_expression(self, node: Any) -> Any:
        span, syntax = _span(node), _Syntax(node)
        watches = self._take("operation", span)
        if watches:
            node = syntax.operation(node, [index for index, _ in watches])
        gates = [syntax.gate(index) for index, _ in self._take("expression", span)]
        # As the last operand of `and`, the original is not tested for truth a second time.
        return _ast.BoolOp(_ast.And(), [*gates, node], **syntax.at) if gates else node

    def _add_entry(self, function: Any) -> None:
        key = ((function.decorator_list or [function])[0].lineno, function.name)
        first = function.body[0]
        syntax = _Syntax(first)
        statements = [syntax.statement(syntax.step())]
        for index, mutant in self._take("default", key):
            name = mutant.site_details[0]
            statements.append(syntax.statement(syntax.gate(index, syntax.name(name))))
            statements.append(syntax.unmarking(index, name))
        has_docstring = isinstance(first, _ast.Expr) and isinstance(first.value, _ast.Constant)
        function.body[has_docstring:has_docstring] = statements
        if self._closures.get(key):
            mention = syntax.mention(self._closures[key], syntax.constant(None))
            function.body.append(syntax.statement(mention))

    def _keep_closure_of_lambda(self, function: Any) -> None:
        names = self._closures.get((function.lineno, "<lambda>"))
        if names:
            function.body = _Syntax(function.body).mention(names, function.body)


def _span(node: Any) -> tuple[int, int, int, int]:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


class _Syntax:
    """Makes nodes at the position of another. Below, C is a `Counter` and W a `Watch`."""

    def __init__(self, neighbour: Any) -> None:
        self.at: dict[str, Any] = {name: getattr(neighbour, name) for name in _ast.expr._attributes}

    def step(self) -> _ast.expr:
        """`C.hex()`"""
        return self._call(self._attribute(0, "hex"))

    def gate(self, index: int, *arguments: _ast.expr) -> _ast.expr:
        """`W.hex or W.see(arguments)`"""
        see = self._call(self._attribute(index, "see"), *arguments)
        return _ast.BoolOp(_ast.Or(), [self._attribute(index, "hex"), see], **self.at)

    def operation(self, node: Any, indexes: list[int]) -> _ast.expr:
        """`W.apply(*(W.hex or W.see)((left, right)))`, with one such call for each watch."""
        right = node.right if isinstance(node, _ast.BinOp) else node.comparators[0]
        operands: _ast.expr = _ast.Tuple([node.left, right], _LOAD, **self.at)
        for index in indexes:
            choices = [self._attribute(index, "hex"), self._attribute(index, "see")]
            operands = self._call(_ast.BoolOp(_ast.Or(), choices, **self.at), operands)
        apply = self._attribute(indexes[0], "apply")
        return self._call(apply, _ast.Starred(operands, _LOAD, **self.at))

    def unmarking(self, index: int, name: str) -> _ast.stmt:
        """`if name is W.marker: name = W.default`"""
        marker, default = self._attribute(index, "marker"), self._attribute(index, "default")
        is_marker = _ast.Compare(self.name(name), [_ast.Is()], [marker], **self.at)
        assignment = _ast.Assign([_ast.Name(name, _ast.Store(), **self.at)], default, **self.at)
        return _ast.If(is_marker, [assignment], [], **self.at)

    def mention(self, names: Sequence[str], value: _ast.expr) -> _ast.expr:
        """`value if True else (names)`"""
        unused = _ast.Tuple([self.name(name) for name in names], _LOAD, **self.at)
        return _ast.IfExp(self.constant(True), value, unused, **self.at)

    def statement(self, expression: _ast.expr) -> _ast.stmt:
        return _ast.Expr(expression, **self.at)

    def name(self, name: str) -> _ast.expr:
        return _ast.Name(name, _LOAD, **self.at)

    def constant(self, value: Any) -> _ast.expr:
        return _ast.Constant(value, **self.at)

    def _attribute(self, index: int, name: str) -> _ast.expr:
        return _ast.Attribute(self.constant(b"%s%d" % (PLACEHOLDER, index)), name, _LOAD, **self.at)

    def _call(self, function: _ast.expr, *arguments: _ast.expr) -> _ast.expr:
        return _ast.Call(function, list(arguments), [], **self.at)
