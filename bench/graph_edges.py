"""The static call graph of a folder, in a form that can be compared with another tool's edges."""

import json
import shutil
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from corpus import COVLENS, ENVIRONMENT

TOP_LEVEL = 0


class Function(NamedTuple):
    """Known by where it is declared, so functions that start on the same line count as one."""

    path: str
    line: int


Edge = tuple[Function, Function]


@dataclass(frozen=True)
class Graph:
    names: dict[Function, list[str]]
    # For each edge, the line, kind and basis of its calls.
    calls: dict[Edge, list[str]]
    seconds: float

    def edges_within(self, paths: Container[str]) -> set[Edge]:
        return {edge for edge in self.calls if all(end.path in paths for end in edge)}

    def describe(self, edge: Edge) -> str:
        return " -> ".join(
            f"{end.path}:{end.line} {'|'.join(self.names.get(end, ['(not in the graph)']))}"
            for end in edge
        )

    def doubt(self, edges: set[Edge]) -> str:
        """Says how many of the edges cannot be told from those of a function on the same line."""
        shared = Counter(any(len(self.names.get(end, [])) > 1 for end in edge) for edge in edges)[
            True
        ]
        return f" | {shared} matched on a line with several functions" if shared else ""


def static_graph(folder: Path) -> Graph:
    """Works on a copy, which has no record to learn from and no cache."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / folder.name
        shutil.copytree(folder, copy, ignore=shutil.ignore_patterns(".covlens", "node_modules"))
        started = time.perf_counter()
        output = subprocess.check_output(
            [COVLENS, "graph", "--format", "json"], cwd=copy, env=ENVIRONMENT
        )
        seconds = time.perf_counter() - started

    graph = json.loads(output)
    functions: dict[str, Function] = {}
    names: dict[Function, list[str]] = defaultdict(list)
    for entry in graph["functions"]:
        line = TOP_LEVEL if entry["name"] == "<top level>" else entry["line"]
        function = functions[entry["id"]] = Function(entry["path"], line)
        names[function].append(entry["name"])
    calls: dict[Edge, list[str]] = defaultdict(list)
    for call in graph["calls"]:
        edge = (functions[call["from"]], functions[call["to"]])
        calls[edge].append(f"line {call['line']}, {call['kind']}, {call['basis']}")
    return Graph(dict(names), dict(calls), seconds)
