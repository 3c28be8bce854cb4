"""Reads the clones of a jscpd report on Python files, and tells which lines match whole."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

Lines = set[tuple[str, int]]


@dataclass(frozen=True)
class Place:
    path: str
    start: int
    end: int
    # All of the file's lines, from index 1.
    source: list[bytes]
    starts_inside_line: bool
    ends_inside_line: bool


Clone = tuple[Place, Place]


def read_clones(reports: Path, library: Path) -> list[Clone]:
    clones = json.loads((reports / "jscpd-report.json").read_text())["duplicates"]
    return [
        (read_place(it["firstFile"], library), read_place(it["secondFile"], library))
        for it in clones
    ]


def read_place(place: dict[str, Any], library: Path) -> Place:
    source = source_lines(library / place["name"])
    before = source[place["start"]][: place["startLoc"]["column"]]
    after = source[place["end"]][place["endLoc"]["column"] :]
    return Place(
        place["name"], place["start"], place["end"], source, has_code(before), has_code(after)
    )


@cache
def source_lines(path: Path) -> list[bytes]:
    return [b"", *path.read_bytes().split(b"\n")]


def has_code(text: bytes) -> bool:
    return text.lstrip()[:1] not in (b"", b"#")


def all_lines(clones: list[Clone]) -> Lines:
    places = (place for clone in clones for place in clone)
    return {(it.path, line) for it in places for line in range(it.start, it.end + 1)}


def whole_lines(clones: list[Clone], min_lines: int) -> Lines:
    """Without the end lines that match in part, and the clones that are then too short."""
    lines: Lines = set()
    for clone in clones:
        spans = [(place.path, whole_span(place, clone)) for place in clone]
        if any(len(span) >= min_lines for _, span in spans):
            lines.update((path, line) for path, span in spans for line in span)
    return lines


def whole_span(place: Place, clone: Clone) -> range:
    start = place.start + any(it.starts_inside_line for it in clone)
    end = place.end - any(it.ends_inside_line for it in clone)
    # The blank lines and comments that now stand at an end were never compared.
    code = [line for line in range(start, end + 1) if has_code(place.source[line])]
    return range(code[0], code[-1] + 1) if code else range(0)
