"""The code that records paths, as syntax.

Each call keeps the number of the start that it came by last in a local variable. No source can
spell its name, and pytest does not show names that begin like it.
"""

from __future__ import annotations

import _ast

from .templates import Templates, is_added, placeholder, position_of, probe_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_JUMPS = (_ast.Return, _ast.Raise, _ast.Break, _ast.Continue)
_VARIABLE = "@covlens_path"
# Which `with` has just got to the end of its block.
_FINISHED_WITH = "@covlens_with"


class PathStep:
    """What happens at a jump: one path ends, and another begins. Either may be lacking."""

    def __init__(self, first_probe: int, numbers: list[int], counts: bool) -> None:
        variable, first_start, end_start, next_variable, self.next_start = numbers
        self._probes = range(first_probe, first_probe + end_start - first_start)
        self._first_start = first_start
        self._variable = f"{_VARIABLE}{variable}"
        self._next_variable = f"{_VARIABLE}{next_variable}"
        self._counts = counts

    def statements(self, neighbour: Any) -> list[_ast.stmt]:
        statements = [self.templates(neighbour).statement()] if self._probes else []
        if self.next_start >= 0:
            statements.append(_assignment(self._next_variable, self.next_start, neighbour))
        return statements

    def templates(self, neighbour: Any) -> Templates:
        """The probe is `(P, ...)[variable - first start]`."""
        if len(self._probes) == 1:
            return Templates(probe_at(self._probes[0], neighbour), self._counts)
        at = position_of(neighbour)
        index: _ast.expr = _ast.Name(self._variable, _ast.Load(), **at)
        if self._first_start:
            index = _ast.BinOp(index, _ast.Sub(), _ast.Constant(self._first_start, **at), **at)
        row: Any = tuple(map(placeholder, self._probes))
        probe = _ast.Subscript(_ast.Constant(row, **at), index, _ast.Load(), **at)
        return Templates(probe, self._counts)


def after_operands(jump: Any, step: PathStep) -> list[_ast.stmt]:
    """Ends a path once a `return` or `raise` has its operands. Returns what goes before it."""
    fields = [it for it in jump._fields if getattr(jump, it) is not None]
    operands = [getattr(jump, field) for field in fields]
    if all(isinstance(it, (_ast.Constant, _ast.Name)) for it in operands):
        # A statement is faster, and needs no room on the stack. An unbound name raises first.
        lookups = [_ast.Expr(it, **position_of(it)) for it in operands if type(it) is _ast.Name]
        return [*lookups, *step.statements(jump)]
    setattr(jump, fields[-1], step.templates(jump).after(operands[-1]))
    return []


def add_at_end(block: list[Any], step: PathStep) -> None:
    """Goes into the clauses of a last `if`, `match` or `try`, so tracers see no other lines."""
    blocks = [block]
    while blocks:
        block = blocks.pop()
        last = block[-1]
        clauses = _last_clauses(last)
        blocks += clauses
        if not clauses and not isinstance(last, _JUMPS):
            block += step.statements(last)


def _last_clauses(statement: Any) -> list[list[Any]]:
    """The blocks of which just one runs right before control goes on, if there are such."""
    if is_added(statement):
        return []
    if isinstance(statement, _ast.If) and statement.orelse:
        return [statement.body, statement.orelse]
    if isinstance(statement, _ast.Try) and not statement.finalbody:
        return [statement.orelse or statement.body, *(it.body for it in statement.handlers)]
    return [case.body for case in getattr(statement, "cases", ())]


def add_resumption(shield: Any, step: PathStep, before: list[Any], after: list[Any]) -> None:
    """Begins a path where control goes on after a `with` whose block did not finish."""
    at = position_of(shield)
    mark = shield.lineno
    before.append(_assignment(_FINISHED_WITH, 0, shield))
    shield.body.append(_assignment(_FINISHED_WITH, mark, shield))
    finished = _ast.Name(_FINISHED_WITH, _ast.Load(), **at)
    has_resumed = _ast.Compare(finished, [_ast.NotEq()], [_ast.Constant(mark, **at)], **at)
    after.append(_ast.If(has_resumed, step.statements(shield), [], **at))


def _assignment(name: str, value: int, neighbour: Any) -> _ast.stmt:
    at = position_of(neighbour)
    return _ast.Assign([_ast.Name(name, _ast.Store(), **at)], _ast.Constant(value, **at), **at)
