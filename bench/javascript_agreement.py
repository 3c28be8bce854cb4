"""Compares each JavaScript suite's outcomes with a plain run's, and its lines with Istanbul's.

Exits with 1 on any difference.
"""

import argparse
import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import javascript_corpus as corpus
from corpus import COVLENS

# What makes each runner print a line per test or assertion, and which lines those are.
LISTINGS = {
    "tape": ([], r"^(?:not )?ok .*"),
    "mocha": (["--reporter=tap"], r"^(?:not )?ok .*"),
    "vitest": (["--reporter=tap-flat"], r"^((?:not )?ok) \d+ (.*?)(?: # time=.*)?$"),
    "jest": (["--verbose"], r"^ *([✓✕○] .*?)(?: \(\d+ m?s\))?$"),
}


def output_of(command: list[str], folder: Path) -> str:
    done = subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=True
    )
    return done.stdout.decode(errors="replace")


def outcomes(project: corpus.Project, prefix: list[str]) -> list[Any]:
    flags, pattern = LISTINGS[project.runner]
    output = output_of([*prefix, *project.command, *flags], project.fetch())
    return sorted(re.findall(pattern, output, re.MULTILINE))


def istanbul_command(project: corpus.Project, report_folder: str) -> list[str]:
    if project.runner == "jest":
        flags = ["--coverageReporters=json", f"--coverageDirectory={report_folder}"]
        return [*project.command, "--coverage", *flags]
    if project.runner == "vitest":
        flags = ["--coverage.reporter=json", f"--coverage.reportsDirectory={report_folder}"]
        return [*project.command, "--coverage", "--coverage.provider=istanbul", *flags]
    flags = ["--check-coverage=false", "--reporter=json", f"--report-dir={report_folder}"]
    return [corpus.peer("nyc"), *flags, *project.command]


def istanbul_lines(project: corpus.Project) -> dict[tuple[str, int], bool]:
    folder = project.fetch().resolve()
    with tempfile.TemporaryDirectory() as report_folder:
        output_of(istanbul_command(project, report_folder), folder)
        files = json.loads((Path(report_folder) / "coverage-final.json").read_text())
    lines: dict[tuple[str, int], bool] = {}
    for path, file in files.items():
        for number, place in file["statementMap"].items():
            key = (str(Path(path).relative_to(folder)), place["start"]["line"])
            lines[key] = lines.get(key, False) or file["s"][number] > 0
    return lines


def agrees(project: corpus.Project) -> bool:
    plain = outcomes(project, [])
    same_outcomes = bool(plain) and outcomes(project, [COVLENS, "run", "--"]) == plain
    answer = subprocess.check_output([COVLENS, "report", "--format=json"], cwd=project.fetch())
    report = json.loads(answer)
    ours = {
        (file["path"], line): state == "covered"
        for file in report["files"]
        for state in ("covered", "missed")
        for line in file[f"{state}_lines"]
    }
    theirs = istanbul_lines(project)
    shared = ours.keys() & theirs.keys()
    differing = sorted(key for key in shared if ours[key] != theirs[key])
    print(
        f"{project.name}: {len(plain)} outcomes {'the same' if same_outcomes else 'DIFFER'}"
        f" | {report['tests']['total']} tests recorded | complete: {report['complete']}"
        f" | {len(differing)} of {len(shared)} shared lines differ"
    )
    for path, line in differing:
        print(f"  {path}:{line} is covered only for {'us' if ours[path, line] else 'Istanbul'}")
    return same_outcomes and report["complete"] and bool(shared) and not differing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*")
    results = [agrees(project) for project in corpus.chosen(parser.parse_args().projects)]
    raise SystemExit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
