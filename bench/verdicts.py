"""Checks sampled verdicts on mutants against editing the file and running the whole suite."""

import argparse
import json
import random
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import perl_corpus
import rust_corpus
import selection_corpus
from checkout import Checkout
from corpus import COVLENS, ENVIRONMENT
from measure import attempt, measure

TIMED_OUT = (124, 137, -9)
# What the plain run may do, for each status. An endless loop may also run out of memory.
EXPECTED = {
    "Killed": {"fails"},
    "Timeout": {"hangs", "fails"},
    "Survived": {"passes"},
    "NoCoverage": {"passes"},
    "CompileError": {"fails"},
}
FAIL_FAST = {"pytest": ["-x"], "go": ["-failfast"]}
# Where the suite tests only a part of the project.
TESTED_PATHS = {"zod": ["src/v3"]}
MAX_MEMORY = "ulimit -d 6000000"


def ask(folder: Path, *arguments: str) -> bytes:
    command = [COVLENS, "mutate", *arguments]
    answer = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, check=False)
    if answer.returncode != 0:
        raise SystemExit(f"{command} failed:\n{answer.stderr.decode()[-3000:]}")
    return answer.stdout


def spliced(source: str, mutant: dict[str, Any]) -> str:
    def offset(position: dict[str, int]) -> int:
        before = "".join(line + "\n" for line in source.split("\n")[: position["line"] - 1])
        return len(before.encode("utf-16-le")) + 2 * (position["column"] - 1)

    units = source.encode("utf-16-le")
    start, end = offset(mutant["location"]["start"]), offset(mutant["location"]["end"])
    edited: bytes = units[:start] + mutant["replacement"].encode("utf-16-le") + units[end:]
    return edited.decode("utf-16-le")


def fetch(name: str, scratch: Path) -> selection_corpus.Subject:
    if name == perl_corpus.NAME:
        return selection_corpus.Subject(perl_corpus.fetch(), perl_corpus.COMMAND, None)
    for crate in rust_corpus.chosen([name]):
        return selection_corpus.Subject(crate.fetch(), ["cargo", "test"], None)
    return selection_corpus.fetch(name, scratch)


class Bench:
    def __init__(self, name: str, scratch: Path) -> None:
        self.subject = fetch(name, scratch)
        # These have a time limit, which a busy machine overruns.
        untimed = ["-k", "not under_1s"] if name == "sqlparse" else []
        command = [*self.subject.command, *untimed]
        record = [COVLENS, "run", "--", *command]
        self.checkout = Checkout(self.subject.folder, scratch / "own", record, ".covlens/none")
        self.folder = self.checkout.folder
        self.paths = TESTED_PATHS.get(name, [])
        seconds = measure(command, self.folder).wall_seconds
        # The first failure settles it, and a mutant that fails one test may hang the next.
        flags = [flag for word in command for flag in FAIL_FAST.get(word, [])]
        limit = ["timeout", "--kill-after=2", f"{10 + 5 * seconds:.0f}"]
        self.plain = ["sh", "-c", f'{MAX_MEMORY}; exec "$@"', "sh", *limit, *command, *flags]

    def sample(self, count: int, chance: random.Random) -> list[tuple[str, str, dict[str, Any]]]:
        """One shard is a sample that is spread evenly over the project."""
        probe = json.loads(ask(self.folder, *self.paths, "--shard=1/500", "--format=json"))
        shards = max(1, (sum(probe["totals"].values()) - 1) * 500 // (count * 11 // 10))
        shard = f"{chance.randint(1, shards)}/{shards}"
        report = json.loads(ask(self.folder, *self.paths, "--shard", shard, "--format=json"))
        for test in report["excused_tests"]:
            print(f"  {test['id']} is excused: {test['reason']}")
        tried = [
            (path, file["source"], mutant)
            for path, file in report["files"].items()
            for mutant in file["mutants"]
            if mutant["status"] in EXPECTED
        ]
        return chance.sample(tried, min(count, len(tried)))

    def truth(self, path: str, text: str) -> str:
        file = self.folder / path
        original = file.read_bytes()
        file.write_bytes(text.encode())
        # Python would take an edit of the same size within one second for no edit.
        shutil.rmtree(file.parent / "__pycache__", ignore_errors=True)
        status = attempt(self.plain, self.folder).status
        file.write_bytes(original)
        # What a mutant leaves behind could fail the tests of the next.
        measure(["git", "clean", "--force", "-d"], self.folder)
        measure(["git", "checkout", "."], self.folder)
        shutil.rmtree(file.parent / "__pycache__", ignore_errors=True)
        if status in TIMED_OUT:
            return "hangs"
        return "passes" if status == 0 else "fails"


def check(name: str, count: int, seed: int) -> int:
    """Returns how many verdicts are wrong."""
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(name, Path(scratch).resolve())
        statuses: Counter[str] = Counter()
        differences: Counter[str] = Counter()
        for path, source, mutant in bench.sample(count, random.Random(seed)):
            status, truth = mutant["status"], bench.truth(path, spliced(source, mutant))
            statuses[status] += 1
            if truth not in EXPECTED[status]:
                # Another test may hang before the suite gets to the killer.
                kind = (
                    "hang before their killer"
                    if (status, truth) == ("Killed", "hangs")
                    else "wrong"
                )
                differences[kind] += 1
                place = f"{path}:{mutant['location']['start']['line']}"
                print(f"  {place} {mutant['id']} {mutant['replacement']!r}: {status}, but {truth}")
    print(
        f"{name}: {statuses.total()} mutants {dict(statuses)}; {dict(differences) or 'all agree'}"
    )
    return differences["wrong"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*")
    parser.add_argument("--mutants", type=int, default=50, help="for each project")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    names = arguments.projects or [*selection_corpus.PROJECTS, "semver", perl_corpus.NAME]
    if sum(check(name, arguments.mutants, arguments.seed) for name in names):
        raise SystemExit("a verdict is wrong")


if __name__ == "__main__":
    main()
