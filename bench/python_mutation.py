"""Mutants tried per second on Python projects, beside mutmut, with one worker each."""

import argparse
import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import corpus
from checkout import LEFTOVERS
from measure import attempt, measure

TARGETS = {
    "sqlparse": "sqlparse/filters/reindent.py",
    "toolz": "toolz/itertoolz.py",
}
# These have a time limit, which mutmut's first run overruns.
SELECTION = ["-k", "not under_1s"]
ENVIRONMENT = corpus.TOOLS / "mutmut"
# For a mutant that mutmut has not tried: not yet, no test reaches it, skipped, or cut short.
NOT_TRIED = (None, 5, 33, 34, 2)


@dataclass(frozen=True)
class Pace:
    mutants: int
    seconds: float

    @property
    def rate(self) -> float:
        return self.mutants / self.seconds

    def __str__(self) -> str:
        return f"{self.rate:.2f} mutants/s ({self.mutants} in {self.seconds:.1f} s)"


@contextmanager
def fresh_copy(project: corpus.Project) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as parent:
        copy = Path(parent) / project.package
        shutil.copytree(project.fetch(), copy, ignore=shutil.ignore_patterns(*LEFTOVERS))
        yield copy


def covlens_pace(project: corpus.Project, jobs: int) -> Pace:
    pytest = [str(ENVIRONMENT / "bin/python"), "-m", "pytest", "-q", *SELECTION]
    mutate = [corpus.COVLENS, "mutate", f"--jobs={jobs}", "--format=json", TARGETS[project.name]]
    with fresh_copy(project) as folder:
        recording = measure([corpus.COVLENS, "run", "--", *pytest], folder)
        mutating = measure(["sh", "-c", '"$@" >../report.json', "sh", *mutate], folder)
        files = json.loads((folder.parent / "report.json").read_text())["files"].values()
    statuses = [mutant["status"] for file in files for mutant in file["mutants"]]
    tried = sum(status in ("Killed", "Survived", "Timeout") for status in statuses)
    return Pace(tried, recording.wall_seconds + mutating.wall_seconds)


def mutmut_pace(project: corpus.Project, seconds: int) -> Pace:
    """mutmut takes the quickest mutants first, so a time limit can only flatter it."""
    target = TARGETS[project.name]
    settings = {
        "source_paths": [project.package],
        "only_mutate": [target],
        "also_copy": ["tlz"],
        "pytest_add_cli_args_test_selection": SELECTION,
    }
    table = "".join(f"{name} = {json.dumps(value)}\n" for name, value in settings.items())
    limit = ["timeout", "--signal=INT", "--kill-after=5", str(seconds)]
    with fresh_copy(project) as folder:
        with (folder / "pyproject.toml").open("a") as file:
            file.write(f"\n[tool.mutmut]\n{table}")
        result = attempt([*limit, str(ENVIRONMENT / "bin/mutmut"), "run", "--max-children=1"], folder)
        results = folder / "mutants" / f"{target}.meta"
        statuses = json.loads(results.read_text())["exit_code_by_key"] if results.exists() else {}
    tried = sum(status not in NOT_TRIED for status in statuses.values())
    if not tried:
        raise SystemExit(f"mutmut tried no mutant:\n{result.output[-3000:]}")
    return Pace(tried, result.cost.wall_seconds)


def compare(project: corpus.Project, peer_seconds: int | None) -> str:
    one, two = (covlens_pace(project, jobs) for jobs in (1, 2))
    cells = [f"covlens {one}", f"with two workers {two.rate / one.rate:.2f}x"]
    if peer_seconds is not None:
        peer = mutmut_pace(project, peer_seconds)
        cells += [f"mutmut {peer}", f"covlens has {one.rate / peer.rate:.1f}x its rate"]
    return f"{project.name}: " + " | ".join(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", help=f"of {', '.join(TARGETS)}")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--peer-seconds", type=int, default=0, help="stop mutmut then; 0 is never")
    arguments = parser.parse_args()
    # Both contenders run their tests in it.
    install = corpus.REPOSITORY / "scripts/install-python"
    subprocess.run([install, ENVIRONMENT.name, "3.11", "mutmut"], check=True)
    for project in corpus.chosen(arguments.projects or list(TARGETS)):
        print(compare(project, None if arguments.no_peers else arguments.peer_seconds), flush=True)


if __name__ == "__main__":
    main()
