"""Compares covlens with a plain run and with coverage.py on each corpus suite.

It checks outcomes, and on the lines that both tools call executable, whether each was covered and
by which tests. A difference with no known cause is printed, and makes the exit status 1.
"""

import ast
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import corpus
import coverage

# Makes tests draw the same random numbers in each run, and lists those that start a process.
PLUGIN = """
import os, random, sys

def pytest_runtest_setup():
    random.seed(0)

def note_parent(event, arguments):
    if event == "subprocess.Popen" and "PYTEST_CURRENT_TEST" in os.environ:
        with open(os.path.join(os.path.dirname(__file__), "parents"), "a") as parents:
            print(os.environ["PYTEST_CURRENT_TEST"].rpartition(" ")[0], file=parents)

sys.addaudithook(note_parent)
"""


def covlens_json(folder: Path, *arguments: str) -> Any:
    command = [corpus.COVLENS, *arguments, "--format", "json"]
    return json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)


def run_suite(folder: Path, scratch: Path, before: list[str], after: list[str]) -> dict[str, str]:
    """Returns each test's outcome, as pytest itself reports it."""
    results = scratch / "results.xml"
    pytest = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "agreement_plugin",
        f"--junitxml={results}",
    ]
    own = {"PYTHONPATH": str(scratch), "COVERAGE_FILE": str(scratch / "coverage")}
    environment = {**corpus.ENVIRONMENT, **own}
    subprocess.run([*before, *pytest, *after], cwd=folder, env=environment, capture_output=True)
    return {
        f"{case.get('classname')}.{case.get('name')}": " ".join(child.tag for child in case)
        for case in ElementTree.parse(results).iter("testcase")
    }


def first_lines(source: str) -> dict[int, int]:
    """For each line, the line on which its innermost statement starts."""
    starts = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.stmt):
            starts.update(
                dict.fromkeys(range(node.lineno, (node.end_lineno or 0) + 1), node.lineno)
            )
    return starts


def compare_file(
    folder: Path, file: Any, theirs: coverage.Coverage, parents: set[str], tally: Counter[str]
) -> None:
    path = str(folder / file["path"])
    _, their_lines, _, their_missed, _ = theirs.analysis2(path)
    starts = first_lines(Path(path).read_text())
    # coverage.py notes each line of a long statement apart.
    their_tests: dict[int, set[str]] = defaultdict(set)
    for line, contexts in theirs.get_data().contexts_by_lineno(path).items():
        tests = {context.rpartition("|")[0] for context in contexts if context}
        their_tests[line if line in their_lines else starts.get(line, line)] |= tests

    for line in sorted(set(their_lines) & {*file["covered_lines"], *file["missed_lines"]}):
        place = f"{file['path']}:{line}"
        tally["lines in common"] += 1
        if (line in file["missed_lines"]) != (line in their_missed):
            tally["unexplained"] += 1
            print(f"  {place}: missed for only one tool")
        our_tests = {test["id"] for test in covlens_json(folder, "tests", place)["tests"]}
        tally["(line, test) pairs in common"] += len(our_tests & their_tests[line])
        for test in our_tests ^ their_tests[line]:
            if test in our_tests and test in parents:
                tally["pairs from child processes, which pytest-cov does not follow"] += 1
            else:
                tally["unexplained"] += 1
                print(
                    f"  {place}: only {'covlens' if test in our_tests else 'the peer'} has {test}"
                )


def compare(project: corpus.Project, scratch: Path) -> Counter[str]:
    folder = project.fetch()
    (scratch / "agreement_plugin.py").write_text(PLUGIN)
    (scratch / "parents").touch()
    per_test = [f"--cov={project.package}", "--cov-context=test", "--cov-report="]
    plain = run_suite(folder, scratch, [], [])
    recorded = run_suite(folder, scratch, [corpus.COVLENS, "run", "--"], [])
    run_suite(folder, scratch, [], ["-p", "pytest_cov", *per_test])

    report = covlens_json(folder, "report")
    tally = Counter({"tests": len(plain), "unexplained": 0})
    if plain != recorded or report["tests"]["total"] != len(plain):
        tally["unexplained"] += 1
        print(f"  outcomes differ: {set(plain.items()) ^ set(recorded.items())}")
    theirs = coverage.Coverage(data_file=str(scratch / "coverage"), config_file=False)
    theirs.load()
    parents = set((scratch / "parents").read_text().splitlines())
    for file in report["files"]:
        if str(folder / file["path"]) in theirs.get_data().measured_files():
            compare_file(folder, file, theirs, parents, tally)
    return tally


def main() -> int:
    unexplained = 0
    for project in corpus.chosen(sys.argv[1:]):
        with tempfile.TemporaryDirectory() as scratch:
            tally = compare(project, Path(scratch))
        print(
            f"{project.name}: " + ", ".join(f"{n} {what}" for what, n in tally.items()), flush=True
        )
        unexplained += tally["unexplained"] + (tally["lines in common"] == 0)
    return 1 if unexplained else 0


if __name__ == "__main__":
    sys.exit(main())
