"""What the benchmarks of mutation testing share."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from checkout import LEFTOVERS
from corpus import COVLENS
from measure import measure

# For a peer that sets its mutants no limit of memory.
WITH_MEMORY_LIMIT = ["prlimit", f"--data={3 << 30}"]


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
def fresh_copy(original: Path) -> Iterator[Path]:
    """In a new place, so that no cache knows the project's own files."""
    with tempfile.TemporaryDirectory() as parent:
        copy = Path(parent) / original.name
        shutil.copytree(original, copy, ignore=shutil.ignore_patterns(*LEFTOVERS, "node_modules"))
        if (original / "node_modules").exists():
            (copy / "node_modules").symlink_to(original / "node_modules")
        yield copy


def tried_in(report: Path) -> int:
    """For a report in Stryker's schema."""
    files = json.loads(report.read_text())["files"].values()
    statuses = [mutant["status"] for file in files for mutant in file["mutants"]]
    return sum(status in ("Killed", "Survived", "Timeout") for status in statuses)


def covlens_pace(original: Path, command: list[str], targets: list[str]) -> tuple[Pace, str]:
    """With one worker and the recording, and a description that also has the gain from a second."""
    seconds = []
    for jobs in (1, 2):
        with fresh_copy(original) as folder:
            recording = measure([COVLENS, "run", "--", *command], folder).wall_seconds
            mutate = [COVLENS, "mutate", f"--jobs={jobs}", "--format=json", *targets]
            mutating = measure(["sh", "-c", '"$@" >../report.json', "sh", *mutate], folder)
            tried = tried_in(folder.parent / "report.json")
        seconds.append((recording, mutating.wall_seconds))
    one, two = seconds
    pace = Pace(tried, sum(one))
    return pace, (
        f"covlens {pace}, of which {one[0]:.1f} s for recording | two workers"
        f" {sum(one) / sum(two):.2f}x, or {one[1] / two[1]:.2f}x after recording"
    )


def beside(own: Pace, name: str, peer: Pace) -> str:
    return f"{name} {peer} | covlens has {own.rate / peer.rate:.1f}x its rate"
