"""Carries out the binary's plan on CPython's syntax tree of a file.

Each new node takes the position of the node that it goes with, so tracebacks do not change.
"""

from __future__ import annotations

import _ast

from .paths import PathStep, add_at_end, add_resumption, after_operands
from .templates import Templates, position_of, probe_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    # A step's name, its probe, and the numbers that lead to an operand or describe a path.
    Step = tuple[str, int, list[int]]

_BLOCKS = ("body", "orelse", "finalbody")
_CLAUSES = ("handlers", "cases")
_PARENTS = (_ast.BoolOp, _ast.IfExp, _ast.Lambda)
_STRINGS = (_ast.JoinedStr, getattr(_ast, "TemplateStr", _ast.JoinedStr))


class PlanMismatchError(Exception):
    """The plan names a node that this Python's parser does not see."""


def splice(module: _ast.Module, plan: bytes, counts: bool, spare_asserts: bool) -> list[int]:
    """Changes `module` in place. Returns the lines of the asserts that were spared."""
    steps_by_statement: dict[tuple[int, int], list[Step]] = {}
    for row in plan.decode().splitlines():
        name, *fields = row.split()
        probe, line, column, *address = map(int, fields)
        steps_by_statement.setdefault((line, column), []).append((name, probe, address))

    spared = []
    block_ends = []
    blocks: list[list[Any]] = [module.body]
    while blocks:
        block = blocks.pop()
        spliced = []
        for statement in block:
            blocks += _blocks_of(statement)
            steps = steps_by_statement.pop((statement.lineno, statement.col_offset), [])
            operands = [step for step in steps if step[0] in ("operand", "result")]
            if operands and spare_asserts and isinstance(statement, _ast.Assert):
                spared.append(statement.lineno)
            elif operands:
                _splice_operands(statement, operands, counts)
            spliced += _with_probes(statement, steps, counts)
            block_ends += [(block, step) for step in steps if step[0] == "path-end"]
        block[:] = spliced
    if steps_by_statement:
        raise PlanMismatchError(f"no statement at {min(steps_by_statement)}")
    # An inner block ends before the one around it.
    for block, (_, probe, numbers) in reversed(block_ends):
        add_at_end(block, PathStep(probe, numbers, counts))
    return spared


def _blocks_of(statement: Any) -> list[list[Any]]:
    blocks = [getattr(statement, field, None) for field in _BLOCKS]
    for field in _CLAUSES:
        blocks += [clause.body for clause in getattr(statement, field, ())]
    return [block for block in blocks if block]


def _with_probes(statement: Any, steps: list[Step], counts: bool) -> list[Any]:
    if not steps:
        return [statement]
    # Python runs a decorator before the `def`, and tracers see its line first.
    first = (getattr(statement, "decorator_list", None) or [statement])[0]
    last_pattern = statement.cases[-1].pattern if hasattr(statement, "cases") else None
    before: list[Any] = []
    after: list[Any] = []
    otherwise: list[Any] = []
    places = {
        "before": (before, first),
        "after": (after, statement),
        "otherwise": (otherwise, last_pattern or statement),
    }
    for name, probe, numbers in steps:
        moment = name.removeprefix("path-")
        if name in places:
            added, neighbour = places[name]
            added.append(Templates(probe_at(probe, neighbour), counts).statement())
        elif moment in places:
            added, neighbour = places[moment]
            added += PathStep(probe, numbers, counts).statements(neighbour)
        elif moment == "evaluated":
            before += after_operands(statement, PathStep(probe, numbers, counts))
        elif moment == "resumed":
            add_resumption(statement, PathStep(probe, numbers, counts), before, after)

    if otherwise and last_pattern:
        wildcard = _ast.MatchAs(None, None, **position_of(last_pattern))
        statement.cases.append(_ast.match_case(wildcard, None, otherwise))
    elif otherwise:
        statement.orelse[:0] = otherwise
    return [*before, statement, *after]


def _splice_operands(statement: _ast.stmt, steps: list[Step], counts: bool) -> None:
    parents = _parents_by_address(statement)
    for name, probe, (*address, child) in steps:
        parent = parents.get(tuple(address))
        if parent is None:
            raise PlanMismatchError(f"no expression at {address}")
        if isinstance(parent, _ast.BoolOp):
            operand = parent.values[child]
            parent.values[child] = Templates(probe_at(probe, operand), counts).before(operand)
        else:
            field = ("body", "orelse")[child]
            operand = getattr(parent, field)
            templates = Templates(probe_at(probe, operand), counts)
            wrap = templates.after if name == "result" else templates.before
            setattr(parent, field, wrap(operand))


def _parents_by_address(statement: _ast.stmt) -> dict[tuple[int, ...], Any]:
    """An address is a span and 0, or the span of an f-string and a node's ordinal within it."""
    parents: dict[tuple[int, ...], Any] = {}
    for node in _descendants(statement, stop_at=(_ast.stmt, *_STRINGS)):
        if isinstance(node, _PARENTS):
            parents[(*_span(node), 0)] = node
        elif isinstance(node, _STRINGS):
            inner = [it for it in _descendants(node, stop_at=()) if isinstance(it, _PARENTS)]
            for ordinal, parent in enumerate(inner, start=1):
                parents[(*_span(node), ordinal)] = parent
    return parents


def _span(node: Any) -> tuple[int, int, int, int]:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def _descendants(root: _ast.AST, stop_at: tuple[type, ...]) -> Iterator[_ast.AST]:
    """Parents before their children, and children in the order of the fields."""
    pending: list[Any] = [getattr(root, field) for field in reversed(root._fields)]
    while pending:
        item = pending.pop()
        if isinstance(item, list):
            pending += reversed(item)
        elif isinstance(item, _ast.AST):
            yield item
            if not isinstance(item, stop_at):
                pending += [getattr(item, field) for field in reversed(item._fields)]
