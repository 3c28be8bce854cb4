"""Sorts the lines of a Python file by what they hold, using Python's own parser."""

import ast
import warnings
from collections.abc import Iterator
from pathlib import Path

CODE = "code"
DATA = "tables and constants"
IMPORTS = "imports"
PROSE = "docstrings, comments, blank"

OPERATIONS = (ast.Call, ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.comprehension)


def kinds_by_line(path: Path) -> dict[int, str]:
    """Empty if the file does not parse."""
    source = path.read_bytes()
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return {}

    kinds = {}
    for number, line in enumerate(source.splitlines(), start=1):
        is_prose = not line.strip() or line.lstrip().startswith(b"#")
        kinds[number] = PROSE if is_prose else CODE
    for node, kind in without_logic(tree):
        for number in range(node.lineno, (node.end_lineno or node.lineno) + 1):
            kinds[number] = kind
    return kinds


def without_logic(node: ast.AST) -> Iterator[tuple[ast.stmt | ast.expr, str]]:
    match node:
        case ast.Import() | ast.ImportFrom():
            yield node, IMPORTS
        case ast.Expr(value=ast.Constant(value=str())):
            yield node, PROSE
        case ast.Assign() | ast.AnnAssign() if is_plain(node):
            yield node, DATA
        case ast.List() | ast.Tuple() | ast.Set() | ast.Dict() | ast.Constant() if is_table(node):
            yield node, DATA
        case _:
            for child in ast.iter_child_nodes(node):
                yield from without_logic(child)


def is_plain(node: ast.AST) -> bool:
    return not any(isinstance(part, OPERATIONS) for part in ast.walk(node))


def is_table(node: ast.expr) -> bool:
    return (node.end_lineno or node.lineno) - node.lineno >= 10 and is_plain(node)
