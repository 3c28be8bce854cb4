"""Real faults: hunks undone from an earlier release that make some of the newer tests fail."""

import difflib
import json
import random
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from checkout import LEFTOVERS
from corpus import COVLENS, ENVIRONMENT, TOOLS
from edits import MAX_HUNK_LINES
from fault_corpus import Package
from measure import attempt

MAX_FAULTS = 25
MAX_HUNKS_TRIED = 80
FAILURES = ("failed", "error")


@dataclass(frozen=True)
class Fault:
    """`text` takes the place of the lines from index `start` up to `end`."""

    path: str
    start: int
    end: int
    text: list[str]

    def faulty_lines(self, source: list[str]) -> range:
        """In the faulty `source`. Where code is missing, the lines of code around the gap."""
        before, after = self.start, self.start + len(self.text) + 1
        if any(is_code(line) for line in self.text):
            return range(before + 1, after)
        while before > 1 and not is_code(source[before - 1]):
            before -= 1
        while after < len(source) and not is_code(source[after - 1]):
            after += 1
        return range(before, after + 1)


def is_code(line: str) -> bool:
    return bool(line.strip(" \t\r\n})];")) and not line.lstrip().startswith(("#", "//"))


def lines_of(file: Path) -> list[str]:
    return [line.decode() for line in file.read_bytes().splitlines(keepends=True)]


class Workbench:
    """A copy of a package, in which faults are put and taken out again."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.home = TOOLS / "faults" / package.name
        self.folder = self.home / "project"
        self._original = package.project.fetch()
        shutil.rmtree(self.folder, ignore_errors=True)
        ignore = shutil.ignore_patterns(*LEFTOVERS, "node_modules")
        shutil.copytree(self._original, self.folder, ignore=ignore)
        if (self._original / "node_modules").exists():
            (self.folder / "node_modules").symlink_to(self._original / "node_modules")

    def ask(self, *arguments: str) -> Any:
        command = [COVLENS, *arguments, "--format", "json"]
        answer = subprocess.run(
            command, cwd=self.folder, env=ENVIRONMENT, capture_output=True, check=False
        )
        if answer.returncode != 0:
            raise SystemExit(f"{command} failed in {self.folder}:\n{answer.stderr.decode()}")
        return json.loads(answer.stdout)

    def record(self) -> dict[str, str]:
        """With no earlier record to go by. Gives each test's outcome, or none if the run broke."""
        database = self.folder / ".covlens/records.db"
        database.unlink(missing_ok=True)
        limit = ["timeout", "--kill-after=2", "60"]
        attempt([*limit, COVLENS, "run", "--", *self.package.command], self.folder)
        if not database.exists():
            return {}
        answer = self.ask("tests")
        return {it["id"]: it["outcome"] for it in answer["tests"] if answer["complete"]}

    @contextmanager
    def faulty(self, *faults: Fault) -> Iterator[None]:
        for fault in sorted(faults, key=lambda it: -it.start):
            lines = lines_of(self.folder / fault.path)
            lines[fault.start : fault.end] = fault.text
            self._write(fault.path, lines)
        try:
            yield
        finally:
            for fault in faults:
                self._write(fault.path, lines_of(self._original / fault.path))

    def _write(self, path: str, lines: list[str]) -> None:
        file = self.folder / path
        file.write_bytes("".join(lines).encode())
        # Python would take an edit of the same size within one second for no edit.
        shutil.rmtree(file.parent / "__pycache__", ignore_errors=True)

    def faults(self) -> list[Fault]:
        """Searched for once, and then kept."""
        listing = self.home / "faults.json"
        if not listing.exists():
            listing.write_text(json.dumps([asdict(fault) for fault in self._search()]))
        return [Fault(**fields) for fields in json.loads(listing.read_text())]

    def _search(self) -> list[Fault]:
        outcomes = self.record()
        if not outcomes or any(outcome in FAILURES for outcome in outcomes.values()):
            raise SystemExit(f"the tests in {self.folder} do not pass")
        hunks = list(islice(filter(self._may_break, self._hunks()), MAX_HUNKS_TRIED))
        found: list[Fault] = []
        for hunk in hunks:
            if len(found) < MAX_FAULTS and not any(overlap(hunk, fault) for fault in found):
                with self.faulty(hunk):
                    if breaks_some_tests(self.record()):
                        found.append(hunk)
        return found

    def _may_break(self, hunk: Fault) -> bool:
        with self.faulty(hunk):
            return bool(self.ask("affected")["tests"])

    def _hunks(self) -> list[Fault]:
        paths = [file["path"] for file in self.ask("report")["files"] if file["covered_lines"]]
        hunks: list[Fault] = []
        with tempfile.TemporaryDirectory() as scratch:
            for release in self.package.earlier_releases(Path(scratch)):
                for path in paths:
                    hunks += [it for it in self._hunks_in(path, release) if it not in hunks]
        random.Random(1).shuffle(hunks)
        return hunks

    def _hunks_in(self, path: str, release: Path) -> Iterator[Fault]:
        # A package may have become a folder, or moved into src/, since that release.
        places = [path, path.removeprefix("src/"), path.replace("/__init__.py", ".py")]
        for earlier in [release / it for it in places if (release / it).is_file()][:1]:
            old = lines_of(earlier)
            # Releases differ in line ends and in how they indent, which only Python minds.
            trim = str.rstrip if path.endswith(".py") else str.strip
            versions = [list(map(trim, it)) for it in (lines_of(self.folder / path), old)]
            matcher = difflib.SequenceMatcher(None, versions[0], versions[1], autojunk=False)
            for kind, start, end, old_start, old_end in matcher.get_opcodes():
                if kind != "equal" and max(end - start, old_end - old_start) <= MAX_HUNK_LINES:
                    yield Fault(path, start, end, old[old_start:old_end])


def overlap(one: Fault, other: Fault) -> bool:
    return one.path == other.path and one.start <= other.end and other.start <= one.end


def breaks_some_tests(outcomes: dict[str, str]) -> bool:
    """Code that cannot even be loaded needs no locator."""
    return "passed" in outcomes.values() and "failed" in outcomes.values()
