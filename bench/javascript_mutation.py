"""Mutants tried per second under Jest, beside StrykerJS, with one worker each."""

import argparse
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import javascript_corpus as corpus
from corpus import COVLENS
from measure import measure

(PROJECT,) = corpus.chosen(["jsx-ast-utils"])
TARGETS = ["src/getProp.js", "src/hasProp.js"]
TESTS = "**/__tests__/src/*.js"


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
def fresh_copy() -> Iterator[Path]:
    """In a new place, of which Jest's cache knows nothing."""
    with tempfile.TemporaryDirectory() as parent:
        original, copy = PROJECT.fetch(), Path(parent) / PROJECT.name
        shutil.copytree(original, copy, ignore=shutil.ignore_patterns(".covlens", "node_modules"))
        (copy / "node_modules").symlink_to(original / "node_modules")
        yield copy


def pace_in(report: Path, seconds: float) -> Pace:
    """Both tools write the same schema."""
    files = json.loads(report.read_text())["files"].values()
    statuses = [mutant["status"] for file in files for mutant in file["mutants"]]
    return Pace(sum(status in ("Killed", "Survived", "Timeout") for status in statuses), seconds)


def covlens_pace(jobs: int) -> Pace:
    with fresh_copy() as folder:
        recording = measure([COVLENS, "run", "--", *PROJECT.command], folder)
        command = [COVLENS, "mutate", f"--jobs={jobs}", "--format=json", *TARGETS]
        mutating = measure(["sh", "-c", '"$@" >../report.json', "sh", *command], folder)
        seconds = recording.wall_seconds + mutating.wall_seconds
        return pace_in(folder.parent / "report.json", seconds)


def stryker_pace() -> Pace:
    packages = corpus.installed("stryker")
    with fresh_copy() as folder:
        report = folder.parent / "report.json"
        settings = {
            "plugins": [str(packages / "@stryker-mutator/jest-runner/dist/src/index.js")],
            "testRunner": "jest",
            "jest": {"config": {"testMatch": [TESTS]}},
            "coverageAnalysis": "perTest",
            "concurrency": 1,
            "mutate": TARGETS,
            "reporters": ["json"],
            "jsonReporter": {"fileName": str(report)},
        }
        (folder / "stryker.config.json").write_text(json.dumps(settings))
        cost = measure([str(packages / ".bin/stryker"), "run"], folder)
        return pace_in(report, cost.wall_seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    one, two = (covlens_pace(jobs) for jobs in (1, 2))
    cells = [f"covlens {one}", f"with two workers {two.rate / one.rate:.2f}x"]
    if not arguments.no_peers:
        peer = stryker_pace()
        cells += [f"StrykerJS {peer}", f"covlens has {one.rate / peer.rate:.1f}x its rate"]
    print(f"{PROJECT.name}: " + " | ".join(cells))


if __name__ == "__main__":
    main()
