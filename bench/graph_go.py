"""Compares the call graph of each Go corpus module with that of `callgraph -algo=vta`.

Edges are distinct pairs of caller and callee, both the module's own, outside tests and in files
that the peer's build includes. Functions are matched by file and line, and closures are functions
of their own. The peer already looks through its wrappers, thunks and bound methods. Of its other
made-up functions, a package's initialiser stands for the top level of the file with the call, an
instance for its generic function, and the body of a loop over a function for the function around
it. A callback that only a library calls is no edge for the peer, so ours counts as extra.

Goals: at least 95% of the peer's edges, with at most 1.5 times as many.
Usage: graph_go.py [--explain] [MODULE...]
"""

import argparse
import os
import subprocess
import time
from pathlib import Path

import go_corpus
from corpus import TOOLS
from graph_edges import TOP_LEVEL, Edge, Function, static_graph

PEER_VERSION = "v0.51.0"
LOOP_BODY = "range-over-func yield"
# Follows a loop body up to the function that holds it, however deep the loops nest.
EDGE_FORMAT = (
    '{{define "place"}}{{if eq .Synthetic "' + LOOP_BODY + '"}}{{template "place" .Parent}}'
    "{{else}}{{(posn .).Filename}}\t{{(posn .).Line}}{{end}}{{end}}"
    '{{template "place" .Caller}}\t{{.Caller.Synthetic}}\t'
    '{{template "place" .Callee}}\t{{.Callee.Synthetic}}\t{{.Filename}}\t{{.Line}}'
)
FILES_FORMAT = "{{range .GoFiles}}{{$.Dir}}/{{.}}\n{{end}}"


def peer() -> Path:
    program = TOOLS / f"callgraph-{PEER_VERSION}" / "callgraph"
    if not program.exists():
        subprocess.run(
            ["go", "install", f"golang.org/x/tools/cmd/callgraph@{PEER_VERSION}"],
            env={**os.environ, "GOBIN": str(program.parent)},
            check=True,
        )
    return program


def built_files(folder: Path) -> dict[str, str]:
    """The path within the module of each file in the build, by its full path."""
    listing = go_corpus.go(["list", "-f", FILES_FORMAT, "./..."], folder)
    return {path: str(Path(path).relative_to(folder)) for path in listing.splitlines() if path}


def peer_edges(output: str, files: dict[str, str]) -> dict[Edge, int]:
    """Each edge with the line of one of its calls."""
    edges: dict[Edge, int] = {}
    for row in output.splitlines():
        path, line, origin, callee_path, callee_line, callee_origin, *site = row.split("\t")
        if origin == "package initializer":
            # Its calls of init functions have no place in any file, and drop out below.
            path, line = site[0], str(TOP_LEVEL)
        if origin.startswith("instantiation wrapper") or callee_origin == LOOP_BODY:
            continue
        if path in files and callee_path in files:
            caller = Function(files[path], int(line))
            edges[caller, Function(files[callee_path], int(callee_line))] = int(site[1])
    return edges


def compare(module: go_corpus.Module, explain: bool) -> None:
    folder = module.fetch()
    files = built_files(folder)
    command = [str(peer()), "-algo=vta", f"-format={EDGE_FORMAT}", "./..."]
    started = time.perf_counter()
    output = subprocess.check_output(command, cwd=folder, text=True)
    peer_seconds = time.perf_counter() - started
    theirs = peer_edges(output, files)
    graph = static_graph(folder)
    ours = graph.edges_within(set(files.values()))

    both = ours & theirs.keys()
    print(
        f"{module.name}: {len(both)} of VTA's {len(theirs)} edges, {len(both) / len(theirs):.1%}"
        f" | covlens has {len(ours)}, {len(ours) / len(theirs):.2f}x"
        f" | covlens {graph.seconds:.2f} s, VTA {peer_seconds:.2f} s{graph.doubt(both)}",
        flush=True,
    )
    if explain:
        for edge in sorted(theirs.keys() - ours):
            print(f"  missing {graph.describe(edge)} (line {theirs[edge]})")
        for edge in sorted(ours - theirs.keys()):
            print(f"  extra {graph.describe(edge)} ({'; '.join(graph.calls[edge])})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--explain", action="store_true", help="list missing and extra edges")
    parser.add_argument("modules", nargs="*")
    options = parser.parse_args()
    for module in go_corpus.chosen(options.modules):
        compare(module, options.explain)


if __name__ == "__main__":
    main()
