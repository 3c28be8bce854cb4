"""Times `covlens graph` on about a million lines of real code in each language.

The code is Go's standard library and tools, Python's standard library with the packages installed
under .tools/, and the npm packages installed there. Tests, minified files and files marked as
generated are left out. Of the lines copied, it also prints how many are in files that the graph
has.

A cold run has no .covlens folder. An edit adds a function to the file of median size, and the
median of five such runs counts. The yardsticks only parse the same files, and build no graph.

Goals: 20 s and 1 GB when cold, and 1 s after an edit.
Usage: graph_scale.py [--lines N] [LANGUAGE...]
"""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import go_corpus
import javascript_corpus
from corpus import COVLENS, TOOLS
from measure import Cost, measure

EDITS = 5
TEST = re.compile(r"(^|/)(_*tests?_*|testdata|idle_test)/|(^|/)test_|[_.](test|spec)\.\w+$")
GENERATED = re.compile(rb"Code generated .* DO NOT EDIT|@generated")
LONGEST_LINE = 1000
FORMATS = {"text": [], "json": ["--format", "json"]}

PARSE_PYTHON = """
import ast, pathlib
for path in pathlib.Path().rglob("*.py"):
    try: ast.parse(path.read_bytes())
    except SyntaxError: pass
"""
PARSE_JAVASCRIPT = r"""
const fs = require('node:fs'), { parse } = require(process.argv[1]);
for (const path of fs.readdirSync('.', { recursive: true }).filter((it) => /\.[cm]?js$/.test(it)))
  try { parse(fs.readFileSync(path, 'utf8'), { sourceType: 'unambiguous' }); } catch {}
"""
# In a process of its own, since a command's peak memory is never less than that of its parent.
LIST_PATHS = """
import json, sys
print(*{function["path"] for function in json.load(sys.stdin)["functions"]}, sep="\\n")
"""

# A folder or file to copy, and where to.
Part = tuple[Path, Path]


@dataclass(frozen=True)
class Language:
    parts: Callable[[], Iterator[Part]]
    suffixes: tuple[str, ...]
    manifest: str
    added_function: str
    yardstick_name: str
    yardstick: Callable[[], list[str]]


def go_parts() -> Iterator[Part]:
    library = Path(go_corpus.go(["env", "GOROOT"], TOOLS).strip()) / "src"
    yield library / "go.mod", Path("go.mod")
    # The tools come last, as they import the rest.
    for path in sorted(library.iterdir(), key=lambda path: (path.name == "cmd", path.name)):
        if path.is_dir():
            yield path, Path(path.name)


def python_parts() -> Iterator[Part]:
    for folder in [
        Path(sysconfig.get_path("stdlib")),
        *sorted(TOOLS.glob("*/lib/*/site-packages")),
    ]:
        for path in sorted(folder.iterdir()):
            if path.name != "site-packages":
                yield path, Path(path.name)


def javascript_parts() -> Iterator[Part]:
    for name in (
        "peers",
        "runners",
        "linters",
        "readers",
        "newer-runners",
        "browser",
        "stryker",
        "jscpd",
        "royale",
    ):
        folder = javascript_corpus.installed(name)
        for manifest in sorted([*folder.glob("*/package.json"), *folder.glob("@*/*/package.json")]):
            yield manifest.parent, "packages" / manifest.parent.relative_to(folder)


def babel_command() -> list[str]:
    parser = javascript_corpus.installed("peers") / "@babel/parser"
    return ["node", "-e", PARSE_JAVASCRIPT, str(parser)]


LANGUAGES = {
    "go": Language(
        go_parts,
        (".go",),
        "go.mod",
        "\nfunc added{0}() {{ added{0}() }}\n",
        "gofmt -l",
        lambda: ["gofmt", "-l", "."],
    ),
    "python": Language(
        python_parts,
        (".py",),
        "pyproject.toml",
        "\ndef added{0}():\n    added{0}()\n",
        "ast.parse",
        lambda: [sys.executable, "-c", PARSE_PYTHON],
    ),
    "javascript": Language(
        javascript_parts,
        (".js", ".cjs", ".mjs"),
        "package.json",
        "\nfunction added{0}() {{ added{0}(); }}\n",
        "Babel's parser",
        babel_command,
    ),
}


def files_of(language: Language) -> Iterator[Part]:
    """Where a package is installed in several places, only the first counts."""
    taken = set()
    for source, target in language.parts():
        if target in taken:
            continue
        taken.add(target)
        for path in sorted(source.rglob("*")) if source.is_dir() else [source]:
            name = target / path.relative_to(source)
            is_wanted = path.suffix in language.suffixes or path.name == language.manifest
            is_foreign = not {"node_modules", "vendor", "_vendor"}.isdisjoint(name.parts)
            if is_wanted and not is_foreign and not TEST.search(str(name)) and path.is_file():
                yield path, name


def copy_code(language: Language, folder: Path, wanted_lines: int) -> dict[str, int]:
    """Returns the number of lines of each source file."""
    sizes: dict[str, int] = {}
    total = 0
    for path, name in files_of(language):
        text = path.read_bytes()
        lines = text.splitlines()
        if path.name != language.manifest:
            if GENERATED.search(text[:1000]) or any(len(line) > LONGEST_LINE for line in lines):
                continue
            sizes[str(name)] = len(lines)
            total += len(lines)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text)
        if total >= wanted_lines:
            break
    return sizes


def graph_cost(folder: Path, flags: list[str]) -> Cost:
    return measure(["sh", "-c", 'exec "$@" >/dev/null', "sh", COVLENS, "graph", *flags], folder)


def paths_in_graph(folder: Path) -> set[str]:
    command = [COVLENS, "graph", *FORMATS["json"]]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as graph:
        paths = subprocess.check_output(
            [sys.executable, "-c", LIST_PATHS], stdin=graph.stdout, text=True
        )
    return set(paths.splitlines())


def report(name: str, folder: Path, wanted_lines: int) -> None:
    language = LANGUAGES[name]
    sizes = copy_code(language, folder, wanted_lines)
    used = sorted(paths_in_graph(folder) & sizes.keys(), key=lambda path: (sizes[path], path))
    yardstick = measure(language.yardstick(), folder)
    print(
        f"{name}: {sum(sizes[path] for path in used):,} lines in {len(used):,} files in the graph,"
        f" of {sum(sizes.values()):,} copied | {language.yardstick_name}"
        f" {yardstick.wall_seconds:.2f} s, {yardstick.peak_megabytes:.0f} MB"
    )
    for label, flags in FORMATS.items():
        shutil.rmtree(folder / ".covlens")
        cold = graph_cost(folder, flags)
        edits = []
        for number in range(EDITS):
            with (folder / used[len(used) // 2]).open("a") as file:
                file.write(language.added_function.format(f"_{label}_{number}"))
            edits.append(graph_cost(folder, flags))
        print(
            f"  {label}: cold {cold.wall_seconds:.2f} s, {cold.peak_megabytes:.0f} MB"
            f" | after an edit {statistics.median(cost.wall_seconds for cost in edits):.2f} s,"
            f" {statistics.median(cost.peak_megabytes for cost in edits):.0f} MB",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=1_000_000, help="lines for each language")
    parser.add_argument("languages", nargs="*", help=", ".join(LANGUAGES))
    options = parser.parse_args()
    for name in options.languages or LANGUAGES:
        with tempfile.TemporaryDirectory() as scratch:
            report(name, Path(scratch), options.lines)


if __name__ == "__main__":
    main()
