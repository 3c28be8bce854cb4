"""Measures how many of the calls that a project's tests really make are in its static call graph.

It counts distinct pairs of caller and callee, both the project's own and outside tests, matched by
file and line. Every call is seen; nothing is sampled. The caller is the nearest frame that is not
native, so a callback of `map` or `forEach` is called by the function that is running it, and one
that a library calls is left out. Implicit calls count too: operators, properties, iteration.
Loading a module is no call. The graph's size is that between the files that the tests loaded.

Python (graph_calls.py) uses sys.setprofile. Comprehensions, generator expressions and class bodies
belong to the function around them. A generator counts for the call that made it, which a wrapper
notes, and not for whoever resumes it. Child processes are not followed.

JavaScript (graph_calls.cjs) adds a probe to each function, which reads V8's stack. Generators are
not counted as callees. Jest and Vitest load code in their own ways, so their projects are left out.

Goal: at least 85% of the pairs.
Usage: graph_runtime.py [--explain] [PROJECT...]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import corpus
import javascript_corpus
from corpus import ENVIRONMENT
from graph_edges import Edge, Function, static_graph

BENCH = Path(__file__).resolve().parent
RUNNERS_THAT_USE_REQUIRE = {"tape", "mocha"}


def observe(
    command: list[str], folder: Path, settings: dict[str, str]
) -> tuple[set[str], dict[Edge, int]]:
    """The files that the suite loaded, and each pair with the line of one of its calls."""
    files: set[str] = set()
    edges: dict[Edge, int] = {}
    with tempfile.TemporaryDirectory() as scratch:
        environment = {**ENVIRONMENT, **settings, "GRAPH_CALLS": scratch}
        suite = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if suite.returncode != 0:
            ending = (suite.stdout + suite.stderr).splitlines()[-10:]
            print(f"Tests of {folder.name} failed, so calls may be unseen:", *ending, sep="\n  ")
        for path in Path(scratch).iterdir():
            seen = json.loads(path.read_text())
            files.update(seen["files"])
            for caller, callee, line in seen["calls"]:
                edges[Function(*caller), Function(*callee)] = line
    if not edges:
        raise SystemExit(f"No calls were seen in {folder.name}")
    return files, edges


def compare(folder: Path, command: list[str], settings: dict[str, str], explain: bool) -> None:
    files, seen = observe(command, folder, settings)
    graph = static_graph(folder)
    ours = graph.edges_within(files)
    both = ours & seen.keys()
    print(
        f"{folder.name}: {len(both)} of {len(seen)} pairs seen, {len(both) / len(seen):.1%}"
        f" | covlens has {len(ours)}, {len(ours) / len(seen):.2f}x{graph.doubt(both)}",
        flush=True,
    )
    if explain:
        for edge in sorted(seen.keys() - ours):
            print(f"  missing {graph.describe(edge)} (line {seen[edge]})", flush=True)


def compare_python(project: corpus.Project, explain: bool) -> None:
    folder = project.fetch()
    command = [sys.executable, "-m", "pytest", "-q", "-p", "graph_calls"]
    settings = {"PYTHONPATH": str(BENCH), "GRAPH_SOURCE": str(folder / project.package)}
    compare(folder, command, settings, explain)


def compare_javascript(project: javascript_corpus.Project, explain: bool) -> None:
    folder = project.fetch()
    settings = {
        "NODE_OPTIONS": f"--require {json.dumps(str(BENCH / 'graph_calls.cjs'))}",
        "GRAPH_SOURCE": str(folder),
        "GRAPH_PARSER": str(javascript_corpus.installed("peers") / "@babel/parser"),
    }
    compare(folder, project.command, settings, explain)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--explain", action="store_true", help="list the missing edges")
    parser.add_argument("projects", nargs="*")
    options = parser.parse_args()
    for project in corpus.chosen(options.projects):
        compare_python(project, options.explain)
    for package in javascript_corpus.chosen(options.projects):
        if package.runner in RUNNERS_THAT_USE_REQUIRE:
            compare_javascript(package, options.explain)


if __name__ == "__main__":
    main()
