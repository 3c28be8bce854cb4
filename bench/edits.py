"""Edits to try on a project: seeded faults, hunks undone from an earlier release, changed data."""

import difflib
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SWAPS = [
    (rb" ==(=?) ", rb" !=\1 "),
    (rb" !=(=?) ", rb" ==\1 "),
    (rb" < ", rb" >= "),
    (rb" > ", rb" <= "),
    (rb" && ", rb" || "),
    (rb" \|\| ", rb" && "),
    (rb" and ", rb" or "),
    (rb" or ", rb" and "),
    (rb" is not ", rb" is "),
    (rb"\bif not ", rb"if "),
    (rb"\bTrue\b", rb"False"),
    (rb"\btrue\b", rb"false"),
    (rb"\bFalse\b", rb"True"),
    (rb"\bfalse\b", rb"true"),
    (rb"(?<=[ (\[])1\b", rb"2"),
    (rb"(?<=[ (\[])0\b", rb"1"),
    (rb"""(?<== )(['"])(\w)""", rb"\1x\2"),
]
MAX_HUNK_LINES = 8


@dataclass(frozen=True)
class Edit:
    origin: str
    path: str
    line: int
    text: bytes
    is_in_function: bool


@dataclass(frozen=True)
class Source:
    """A file, with what `covlens report FILE` says about it."""

    folder: Path
    report: Any

    @property
    def path(self) -> str:
        return str(self.report["path"])

    def lines(self) -> list[bytes]:
        return (self.folder / self.path).read_bytes().splitlines(keepends=True)

    def edit(self, origin: str, start: int, end: int, new: list[bytes]) -> Edit:
        """Replaces the lines from index `start` up to `end`."""
        lines = self.lines()
        lines[start:end] = new
        functions = self.report["functions"]
        is_inside = any(it["line"] <= start < it["end_line"] >= end for it in functions)
        return Edit(origin, self.path, start + 1, b"".join(lines), is_inside)


def seeded(sources: list[Source], chance: random.Random) -> Iterator[Edit]:
    """Only on lines that some test reaches, since an edit elsewhere is too easy to answer."""
    places = [(source, line) for source in sources for line in source.report["covered_lines"]]
    chance.shuffle(places)
    for source, number in places:
        line = source.lines()[number - 1]
        swaps = [(old, new) for old, new in SWAPS if re.search(old, line)]
        if swaps:
            old, new = chance.choice(swaps)
            yield source.edit("seeded", number - 1, number, [re.sub(old, new, line, count=1)])


def undone(sources: list[Source], earlier: Path, chance: random.Random) -> Iterator[Edit]:
    edits = []
    for source in sources:
        if (earlier / source.path).exists():
            old = (earlier / source.path).read_bytes().splitlines(keepends=True)
            hunks = difflib.SequenceMatcher(None, source.lines(), old).get_opcodes()
            for kind, start, end, old_start, old_end in hunks:
                if kind != "equal" and max(end - start, old_end - old_start) <= MAX_HUNK_LINES:
                    edits.append(source.edit("release", start, end, old[old_start:old_end]))
    chance.shuffle(edits)
    return iter(edits)


def in_test_files(folder: Path, pattern: str, chance: random.Random) -> Iterator[Edit]:
    """Changes a digit in tests or their data."""
    paths = sorted(path for path in folder.glob(pattern) if path.is_file())
    paths = [path for path in paths if re.search(rb"\b1\b", path.read_bytes())]
    while True:
        path = chance.choice(paths)
        text = path.read_bytes()
        offset = chance.choice([found.start() for found in re.finditer(rb"\b1\b", text)])
        line = text.count(b"\n", 0, offset) + 1
        changed = text[:offset] + b"2" + text[offset + 1 :]
        yield Edit("tests", str(path.relative_to(folder)), line, changed, False)
