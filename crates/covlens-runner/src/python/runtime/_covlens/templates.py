"""The code of one probe, as syntax. Below, P is the expression that gives a `Probe`.

A probe binds no name and looks up no global one, and calls no Python code. As a statement it calls
nothing at all, so it also works where the stack is full.
"""

from __future__ import annotations

import _ast

from .probes import PLACEHOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LOAD = _ast.Load()
_STORE = _ast.Store()


def position_of(neighbour: Any) -> dict[str, Any]:
    """An empty stretch at the start of a node."""
    return {
        "lineno": neighbour.lineno,
        "end_lineno": neighbour.lineno,
        "col_offset": neighbour.col_offset,
        "end_col_offset": neighbour.col_offset,
    }


def is_added(node: Any) -> bool:
    return bool(node.lineno == node.end_lineno and node.col_offset == node.end_col_offset)


def _extent_of(node: Any) -> dict[str, Any]:
    return {name: getattr(node, name) for name in _ast.expr._attributes}


def placeholder(index: int) -> bytes:
    return b"%s%d" % (PLACEHOLDER, index)


def probe_at(index: int, neighbour: Any) -> _ast.expr:
    return _ast.Constant(placeholder(index), **position_of(neighbour))


class Templates:
    def __init__(self, probe: _ast.expr, counts: bool) -> None:
        self._counts = counts
        self._at = position_of(probe)
        self._probe = probe
        self._slot = self._attribute("slot")
        self._mark = _ast.Attribute(self._attribute("thread"), "mark", _LOAD, **self._at)

    def statement(self) -> _ast.stmt:
        """`if P.hex is None: P.hex = P.hits[P.slot] = P.thread.mark`

        With counts the gate stays open, and `P.counts[P.slot] += 1` follows.
        """
        hit = self._element("hits", _STORE)
        body: list[_ast.stmt]
        if self._counts:
            count = self._element("counts", _STORE)
            body = [
                _ast.Assign([hit], self._mark, **self._at),
                _ast.AugAssign(count, _ast.Add(), self._constant(1), **self._at),
            ]
        else:
            body = [_ast.Assign([self._attribute("hex", _STORE), hit], self._mark, **self._at)]
        gate = self._attribute("hex")
        is_open = _ast.Compare(gate, [_ast.Is()], [self._constant(None)], **self._at)
        return _ast.If(is_open, body, [], **self._at)

    def before(self, operand: _ast.expr) -> _ast.expr:
        """`probe and operand`

        As the last operand of `and`, the original is not tested for truth a second time.
        """
        return _ast.BoolOp(_ast.And(), [self._expression(), operand], **_extent_of(operand))

    def after(self, operand: _ast.expr) -> _ast.expr:
        """`(operand, probe)[0]`"""
        pair = _ast.Tuple([operand, self._expression()], _LOAD, **self._at)
        return _ast.Subscript(pair, self._constant(0), _LOAD, **_extent_of(operand))

    def _expression(self) -> _ast.expr:
        """`P.hex or P.__setattr__("hex", True) or P.store_hit(...) or True`"""
        if self._counts:
            count = self._element("counts", _LOAD)
            more = _ast.BinOp(count, _ast.Add(), self._constant(1), **self._at)
            first = self._call("store_count", self._slot, more)
        else:
            first = self._call("__setattr__", self._constant("hex"), self._constant(True))
        hit = self._call("store_hit", self._slot, self._mark)
        steps = [self._attribute("hex"), first, hit, self._constant(True)]
        return _ast.BoolOp(_ast.Or(), steps, **self._at)

    def _constant(self, value: Any) -> _ast.Constant:
        return _ast.Constant(value, **self._at)

    def _attribute(self, name: str, use: _ast.expr_context = _LOAD) -> _ast.Attribute:
        return _ast.Attribute(self._probe, name, use, **self._at)

    def _element(self, array: str, use: _ast.expr_context) -> _ast.Subscript:
        return _ast.Subscript(self._attribute(array), self._slot, use, **self._at)

    def _call(self, name: str, *arguments: _ast.expr) -> _ast.Call:
        return _ast.Call(self._attribute(name), list(arguments), [], **self._at)
