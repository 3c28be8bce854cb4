"""Tries edits on real projects: does `covlens affected` list each failing test, and how few others?

A full run in a second checkout says which tests an edit breaks.
"""

import argparse
import random
import statistics
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import edits
import selection_corpus
from checkout import Checkout
from corpus import COVLENS
from edits import Edit, Source
from measure import attempt, measure
from selection_peers import Choice, peer_for

RECORDS = ".covlens/records.db*"
TIMED_OUT = 124
ALLOWED_EXCESS_SECONDS = 0.3


@dataclass(frozen=True)
class Trial:
    edit: Edit
    suite_size: int
    failing: set[str]
    choices: dict[str, Choice]
    # Whether `affected --run` failed if the full run did, and passed if that did.
    same_verdict: bool
    run_seconds: float
    full_seconds: float
    diff_seconds: float

    def misses(self, tool: str) -> set[str]:
        return self.failing - self.choices[tool].tests

    def share(self, tool: str) -> float:
        return len(self.choices[tool].tests) / self.suite_size


class Bench:
    def __init__(self, name: str, scratch: Path) -> None:
        self.name = name
        self.subject = selection_corpus.fetch(name, scratch)
        record = [COVLENS, "run", "--", *self.subject.command]
        self.own = Checkout(self.subject.folder, scratch / "own", record, RECORDS)
        self.judge = Checkout(self.subject.folder, scratch / "judge", record, RECORDS)
        self.ids = {test["id"] for test in self.own.ask("tests")["tests"]}
        self.peer = peer_for(self.subject, self.own, self.ids, scratch)

    def edits(self, count: int, chance: random.Random) -> Iterator[Edit]:
        folder = self.own.folder
        paths = [file["path"] for file in self.own.ask("report")["files"] if file["covered_lines"]]
        sources = [Source(folder, self.own.ask("report", path)["files"][0]) for path in paths]
        yield from islice(edits.seeded(sources, chance), count)
        if self.subject.earlier:
            yield from islice(edits.undone(sources, self.subject.earlier, chance), count)
        for pattern in selection_corpus.PROJECTS[self.name][1]:
            yield from islice(edits.in_test_files(folder, pattern, chance), max(1, count // 6))

    def trial(self, edit: Edit) -> Trial | None:
        """`None` for an edit that makes the tests hang."""
        limit = ["timeout", "--kill-after=2", f"{5 + 2 * self.judge.first_cost.wall_seconds:.0f}"]
        with self.judge.edited(edit):
            full = attempt([*limit, *self.judge.record], self.judge.folder)
            if full.status == TIMED_OUT or full.status < 0:
                return None
            tests = self.judge.ask("tests")["tests"]
        failing = {test["id"] for test in tests if test["outcome"] in ("failed", "error")}

        folder = self.own.folder
        with self.own.edited(edit):
            listed = {test["id"] for test in self.own.ask("affected")["tests"]}
            listing = measure([COVLENS, "affected"], folder)
            diff = measure([COVLENS, "diff", "--base", "main"], folder)
            run = attempt([*limit, COVLENS, "affected", "--run"], folder)
        seconds = (run.cost.cpu_seconds, full.cost.cpu_seconds)
        if seconds[0] > seconds[1] + ALLOWED_EXCESS_SECONDS:
            seconds = self.median_costs(edit, limit)
        choices = {"covlens": Choice(listed & self.ids, listing.wall_seconds)}
        if self.peer:
            choices[self.peer.name] = self.peer.choose(edit)
        return Trial(
            edit=edit,
            suite_size=len(self.ids),
            failing=failing & self.ids,
            choices=choices,
            same_verdict=(run.status == 0) == (full.status == 0),
            run_seconds=seconds[0],
            full_seconds=seconds[1],
            diff_seconds=diff.wall_seconds,
        )

    def median_costs(self, edit: Edit, limit: list[str]) -> tuple[float, float]:
        """Of `affected --run` and of a full run. Single runs differ by more than the allowance."""
        selective, full = [], []
        for _ in range(3):
            with self.own.edited(edit):
                selective.append(attempt([*limit, COVLENS, "affected", "--run"], self.own.folder))
            with self.own.edited(edit):
                full.append(attempt([*limit, *self.own.record], self.own.folder))
        return (
            statistics.median(it.cost.cpu_seconds for it in selective),
            statistics.median(it.cost.cpu_seconds for it in full),
        )


def describe(trial: Trial) -> str:
    edit = trial.edit
    return (
        f"  {edit.origin} {edit.path}:{edit.line} in function: {edit.is_in_function}"
        f" | {trial.share('covlens'):.0%} selected, {len(trial.failing)} fail,"
        f" missed {sorted(trial.misses('covlens'))[:3]}, same verdict: {trial.same_verdict}"
        f" | {trial.run_seconds:.2f} s against {trial.full_seconds:.2f} s"
    )


def is_remarkable(trial: Trial) -> bool:
    is_dear = trial.run_seconds > trial.full_seconds + ALLOWED_EXCESS_SECONDS
    return bool(trial.misses("covlens")) or not trial.same_verdict or is_dear


def summary(name: str, trials: list[Trial]) -> str:
    breaking = [it for it in trials if it.failing]
    real = [it for it in breaking if it.edit.origin == "release"]
    excesses = [it.run_seconds - it.full_seconds for it in trials]
    cost = sum(it.run_seconds for it in trials) / sum(it.full_seconds for it in trials)
    lines = [
        f"{name}: {len(trials)} edits, {len(breaking)} break tests, {len(real)} of those real",
        f"  --run: {cost:.2f}x the CPU of a full run, at worst {max(excesses):+.2f} s;"
        f" another verdict for {sum(not it.same_verdict for it in trials)} edits",
        f"  diff: at most {max(it.diff_seconds for it in trials):.2f} s",
    ]
    for tool in sorted({tool for it in trials for tool in it.choices}):
        tried = [it for it in trials if tool in it.choices]
        inside = [it.share(tool) for it in tried if it.edit.is_in_function]
        seconds = [it.choices[tool].seconds for it in tried]
        lines.append(
            f"  {tool}: misses a failing test for {sum(bool(it.misses(tool)) for it in tried)}"
            f" of {len(tried)} edits; selects {statistics.mean(inside or [0]):.1%} for the"
            f" {len(inside)} in a function, {statistics.mean(it.share(tool) for it in tried):.1%}"
            f" for all; lists in {statistics.median(seconds):.2f} s, at most {max(seconds):.2f} s"
        )
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*")
    parser.add_argument("--edits", type=int, default=14, help="of each kind, for each project")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true")
    arguments = parser.parse_args()
    everything = []
    for name in arguments.projects or selection_corpus.PROJECTS:
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(name, Path(scratch).resolve())
            planned = list(bench.edits(arguments.edits, random.Random(arguments.seed)))
            trials = []
            for trial in filter(None, map(bench.trial, planned)):
                trials.append(trial)
                if arguments.verbose or is_remarkable(trial):
                    print(describe(trial), flush=True)
        print(summary(name, trials), flush=True)
        everything += trials
    print(summary("all", everything))
    if any(trial.misses("covlens") for trial in everything):
        raise SystemExit("a failing test was left out")


if __name__ == "__main__":
    main()
