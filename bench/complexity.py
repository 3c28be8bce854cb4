"""Compares each function's cyclomatic complexity with radon's and gocyclo's, on real projects.

Where the tools differ by design, the peer's figure is corrected by the exact amount. Any other
difference is printed, and makes the exit status 1.
"""

import ast
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import corpus
import go_corpus
from radon.visitors import ComplexityVisitor

GOCYCLO_VERSION = "v0.6.0"
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
WITH_ELSE = (ast.For, ast.AsyncFor, ast.While, ast.Try)


@dataclass(frozen=True)
class Comparison:
    place: str
    own: int
    peer: int
    # By cause, how much higher our figure should be.
    corrections: dict[str, int]


def report(folder: Path, *file: str) -> Any:
    command = [corpus.COVLENS, "report", *file, "--format=json"]
    return json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)


def functions_by_file(folder: Path) -> dict[str, list[Any]]:
    subprocess.run([corpus.COVLENS, "run", "--", "true"], cwd=folder, capture_output=True)
    paths = [file["path"] for file in report(folder)["files"]]
    return {path: report(folder, path)["files"][0]["functions"] for path in paths}


def radon_forks(node: ast.AST) -> int:
    return int(ComplexityVisitor.from_ast(node, off=False).complexity)


def own_nodes(nodes: list[Any]) -> Iterator[ast.AST]:
    """All in these nodes, but for the bodies of nested functions."""
    for node in nodes:
        yield node
        if not isinstance(node, (*DEFINITIONS, ast.Lambda)):
            yield from own_nodes(list(ast.iter_child_nodes(node)))


def python_corrections(body: list[ast.stmt]) -> dict[str, int]:
    amounts: Counter[str] = Counter()
    for node in own_nodes(body):
        if isinstance(node, WITH_ELSE) and node.orelse:
            amounts["radon counts the `else` of a loop or `try`"] -= 1
        elif isinstance(node, ast.Lambda):
            amounts["a lambda is a function of its own"] -= radon_forks(node.body)
        elif isinstance(node, ast.Assert):
            inside = sum(map(radon_forks, ast.iter_child_nodes(node)))
            amounts["radon does not look into an `assert`"] += inside
    return amounts


def copy_without_pragmas(original: Path, folder: Path) -> None:
    """covlens leaves ignored code out of every figure, and radon does not."""
    shutil.copytree(original, folder, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
    for path in folder.rglob("*.py"):
        path.write_bytes(path.read_bytes().replace(b"# pragma:", b"#"))


def python_comparisons(folder: Path) -> Iterator[Comparison]:
    for path, functions in functions_by_file(folder).items():
        own = {it["line"]: it["complexity"] for it in functions if "<lambda>" not in it["name"]}
        for node in ast.walk(ast.parse((folder / path).read_bytes())):
            if isinstance(node, DEFINITIONS) and node.lineno in own:
                peer = ComplexityVisitor.from_ast(node).functions[0].complexity
                corrections = python_corrections(node.body)
                yield Comparison(f"{path}:{node.lineno}", own[node.lineno], peer, corrections)


def installed_gocyclo() -> Path:
    program = corpus.TOOLS / f"gocyclo-{GOCYCLO_VERSION}" / "gocyclo"
    if not program.exists():
        package = f"github.com/fzipp/gocyclo/cmd/gocyclo@{GOCYCLO_VERSION}"
        environment = {**corpus.ENVIRONMENT, "GOBIN": str(program.parent)}
        subprocess.run(["go", "install", package], env=environment, check=True)
    return program


def go_comparisons(folder: Path) -> Iterator[Comparison]:
    files = functions_by_file(folder)
    for row in subprocess.check_output([installed_gocyclo(), *files], cwd=folder).splitlines():
        peer, *_, place = row.decode().split()
        path, line, _ = place.split(":")
        own = next(it for it in files[path] if it["line"] == int(line))
        inner = [it for it in files[path] if own["line"] <= it["line"] <= own["end_line"]]
        in_literals = sum(it["complexity"] - 1 for it in inner if it is not own)
        corrections = {"a literal is a function of its own": -in_literals}
        yield Comparison(place, own["complexity"], int(peer), corrections)


def agrees(name: str, comparisons: list[Comparison]) -> bool:
    same = sum(it.own == it.peer for it in comparisons)
    print(f"{name}: {same} of {len(comparisons)} functions have the same figure", flush=True)
    causes = Counter(cause for it in comparisons for cause, n in it.corrections.items() if n)
    for cause, count in causes.most_common():
        print(f"  {count}: {cause}")
    unexplained = [it for it in comparisons if it.own != it.peer + sum(it.corrections.values())]
    for it in unexplained:
        print(f"  UNEXPLAINED {it.place}: covlens {it.own}, the peer {it.peer}")
    return bool(comparisons) and not unexplained


def main() -> int:
    verdicts = []
    for project in corpus.chosen(sys.argv[1:]):
        with tempfile.TemporaryDirectory() as folder:
            copy_without_pragmas(project.fetch(), Path(folder))
            verdicts.append(agrees(project.name, list(python_comparisons(Path(folder)))))
    verdicts += [
        agrees(module.name, list(go_comparisons(module.fetch())))
        for module in go_corpus.chosen(sys.argv[1:])
    ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
