"""Compares covlens with a plain run and with `go test -cover` on each Go corpus suite.

It checks outcomes, and on the lines that both tools call executable, whether each was covered. Both
measure the same run, since some suites draw random input. A difference with no known cause is
printed, and makes the exit status 1.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import go_corpus
from corpus import COVLENS, ENVIRONMENT

OUTCOMES = {"pass": "passed", "fail": "failed", "skip": "skipped"}
PROFILE_LINE = re.compile(r"(.+):(\d+)\.(\d+),(\d+)\.(\d+) (\d+) (\d+)")


@dataclass(frozen=True)
class Block:
    start: tuple[int, int]
    end: tuple[int, int]


def output_of(command: list[str], folder: Path) -> str:
    return subprocess.run(
        command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True
    ).stdout


def covlens_json(folder: Path, query: str) -> Any:
    return json.loads(output_of([COVLENS, query, "--format", "json"], folder))


def outcomes(command: list[str], folder: Path) -> dict[str, str]:
    """Each test's outcome, as Go itself reports it."""
    events = [json.loads(line) for line in output_of(command, folder).splitlines()]
    return {
        f"{event['Package']}.{event['Test']}": OUTCOMES[event["Action"]]
        for event in events
        if "Test" in event and event["Action"] in OUTCOMES
    }


def read_profile(profile: Path, module: go_corpus.Module) -> dict[str, dict[Block, bool]]:
    """For each file, whether any test program entered each block that has statements."""
    files: dict[str, dict[Block, bool]] = defaultdict(lambda: defaultdict(bool))
    for path, *fields in PROFILE_LINE.findall(profile.read_text()):
        line, column, end_line, end_column, statements, count = map(int, fields)
        if statements > 0:
            block = Block((line, column), (end_line, end_column))
            files[path.removeprefix(module.path + "/")][block] |= count > 0
    return files


def covered_by_go(blocks: dict[Block, bool], line: int, text: str) -> bool | None:
    """The verdict of the blocks that hold the line's first code or start after it, if any do."""
    first_code = (line, len(text) - len(text.lstrip(" \t}")) + 1)
    verdicts = [
        entered
        for block, entered in blocks.items()
        if block.start[0] <= line and first_code < block.end
    ]
    return any(verdicts) if verdicts else None


def compare_lines(folder: Path, profile: dict[str, dict[Block, bool]]) -> tuple[int, list[str]]:
    compared, differences = 0, []
    for file in covlens_json(folder, "report")["files"]:
        texts = (folder / file["path"]).read_text().split("\n")
        ours = dict.fromkeys(file["missed_lines"], False)
        ours |= dict.fromkeys(file["covered_lines"], True)
        for line, covered in ours.items():
            theirs = covered_by_go(profile[file["path"]], line, texts[line - 1])
            compared += theirs is not None
            if theirs not in (None, covered):
                differences.append(f"{file['path']}:{line}: covlens {covered}, Go {theirs}")
    return compared, differences


def agrees(module: go_corpus.Module) -> bool:
    folder = module.fetch()
    plain = outcomes(module.test_command("-json"), folder)
    with tempfile.NamedTemporaryFile() as profile:
        command = module.test_command("-json", "-coverpkg=./...", f"-coverprofile={profile.name}")
        under_covlens = outcomes([COVLENS, "run", "--", *command], folder)
        compared, differences = compare_lines(folder, read_profile(Path(profile.name), module))
    recorded = {test["id"]: test["outcome"] for test in covlens_json(folder, "tests")["tests"]}

    changed = [
        f"{test}: plain {plain.get(test)}, under covlens {under_covlens.get(test)}, "
        f"recorded {recorded.get(test)}"
        for test in sorted({*plain, *under_covlens, *recorded})
        if not plain.get(test) == under_covlens.get(test) == recorded.get(test)
    ]
    print(
        f"{module.name}: {len(changed)} of {len(plain)} outcomes and "
        f"{len(differences)} of {compared} lines differ",
        *changed,
        *differences,
        sep="\n  ",
        flush=True,
    )
    return bool(plain) and compared > 0 and not changed and not differences


if __name__ == "__main__":
    verdicts = [agrees(module) for module in go_corpus.chosen(sys.argv[1:])]
    sys.exit(not all(verdicts))
