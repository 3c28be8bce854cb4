"""The code of one probe, as syntax. Below, P is the constant that becomes a `Probe`.

A probe binds and looks up no name, and calls no Python code. As a statement it calls nothing at
all, so it also works where the stack is full.
"""

from __future__ import annotations

import _ast

from .probes import PLACEHOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LOAD = _ast.Load()
_STORE = _ast.Store()


class Templates:
    def __init__(self, index: int, neighbour: Any, counts: bool) -> None:
        self._counts = counts
        self._at: dict[str, Any] = {
            "lineno": neighbour.lineno,
            "end_lineno": neighbour.lineno,
            "col_offset": neighbour.col_offset,
            "end_col_offset": neighbour.col_offset,
        }
        self._probe = self._constant(b"%s%d" % (PLACEHOLDER, index))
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

    def last_case(self) -> Any:
        """`case _:` with the probe as its body."""
        wildcard = _ast.MatchAs(None, None, **self._at)
        return _ast.match_case(wildcard, None, [self.statement()])

    def before(self, operand: _ast.expr) -> _ast.expr:
        """`(P.hex or P.__setattr__("hex", True) or P.store_hit(...) or True) and operand`

        As the last operand of `and`, the original is not tested for truth a second time.
        """
        if self._counts:
            count = self._element("counts", _LOAD)
            more = _ast.BinOp(count, _ast.Add(), self._constant(1), **self._at)
            first = self._call("store_count", self._slot, more)
        else:
            first = self._call("__setattr__", self._constant("hex"), self._constant(True))
        hit = self._call("store_hit", self._slot, self._mark)
        steps = [self._attribute("hex"), first, hit, self._constant(True)]
        return _ast.BoolOp(
            _ast.And(),
            [_ast.BoolOp(_ast.Or(), steps, **self._at), operand],
            lineno=operand.lineno,
            end_lineno=operand.end_lineno,
            col_offset=operand.col_offset,
            end_col_offset=operand.end_col_offset,
        )

    def _constant(self, value: Any) -> _ast.Constant:
        return _ast.Constant(value, **self._at)

    def _attribute(self, name: str, use: _ast.expr_context = _LOAD) -> _ast.Attribute:
        return _ast.Attribute(self._probe, name, use, **self._at)

    def _element(self, array: str, use: _ast.expr_context) -> _ast.Subscript:
        return _ast.Subscript(self._attribute(array), self._slot, use, **self._at)

    def _call(self, name: str, *arguments: _ast.expr) -> _ast.Call:
        return _ast.Call(self._attribute(name), list(arguments), [], **self._at)
