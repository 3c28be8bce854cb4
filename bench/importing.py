"""Time and memory of importing large LCOV and Cobertura files, beside `lcov -a` and grcov.

The reports are generated from a seed, with functions and branches. No line is listed twice, so
all of a report must be kept.
"""

import argparse
import random
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from corpus import COVLENS, TOOLS
from measure import Cost, measure

GRCOV_VERSION = "0.10.7"
LINES_IN_FUNCTION = 12
ROUNDS = 3


@dataclass(frozen=True)
class Line:
    number: int
    hits: int
    branch_hits: list[int]


@dataclass(frozen=True)
class Source:
    path: str
    lines: list[Line]

    @property
    def function_starts(self) -> list[Line]:
        return self.lines[::LINES_IN_FUNCTION]


@dataclass(frozen=True)
class Format:
    name: str
    opening: str
    entry: Callable[[Source], str]
    closing: str


def sources() -> Iterator[Source]:
    chance = random.Random(1)
    for index in count():
        lines = []
        number = 0
        for _ in range(chance.randrange(50, 800)):
            number += chance.choice([1, 1, 1, 2, 4])
            hits = chance.choice([0, 1, chance.randrange(100), chance.randrange(100_000)])
            taken = chance.randint(0, hits)
            lines.append(Line(number, hits, [taken, hits - taken] * (chance.random() < 0.15)))
        yield Source(f"src/part{index // 50}/module{index}.c", lines)


def lcov_entry(source: Source) -> str:
    rows = [f"SF:/build/project/{source.path}"]
    rows += [f"FN:{line.number},function_at_{line.number}" for line in source.function_starts]
    rows += [f"FNDA:{line.hits},function_at_{line.number}" for line in source.function_starts]
    for line in source.lines:
        for way, hits in enumerate(line.branch_hits):
            rows.append(f"BRDA:{line.number},0,{way},{hits if line.hits else '-'}")
    rows += [f"DA:{line.number},{line.hits}" for line in source.lines]
    return "\n".join([*rows, "end_of_record\n"])


def cobertura_line(line: Line) -> str:
    attributes = f'number="{line.number}" hits="{line.hits}"'
    if line.branch_hits:
        taken = sum(hits > 0 for hits in line.branch_hits)
        attributes += f' branch="true" condition-coverage="{50 * taken}% ({taken}/2)"'
    return f"<line {attributes}/>"


def cobertura_entry(source: Source) -> str:
    rows = [f'<class name="{Path(source.path).stem}" filename="{source.path}">', "<methods>"]
    for line in source.function_starts:
        lines = f"<lines>{cobertura_line(line)}</lines>"
        rows.append(f'<method name="function_at_{line.number}" signature="()">{lines}</method>')
    rows += ["</methods>", "<lines>", *map(cobertura_line, source.lines), "</lines>"]
    return "\n".join([*rows, "</class>\n"])


LCOV = Format("lcov", "TN:\n", lcov_entry, "")
COBERTURA = Format(
    "cobertura",
    '<?xml version="1.0"?>\n<coverage><packages><package name="src"><classes>\n',
    cobertura_entry,
    "</classes></package></packages></coverage>\n",
)


def write_report(path: Path, form: Format, megabytes: int) -> str:
    """Returns how many of its lines are covered, as in 3/4."""
    covered = total = 0
    with path.open("w") as report:
        size = report.write(form.opening)
        for source in sources():
            size += report.write(form.entry(source))
            covered += sum(line.hits > 0 for line in source.lines)
            total += len(source.lines)
            if size >= megabytes * 1_000_000:
                break
        report.write(form.closing)
    return f"{covered}/{total}"


def median_cost(command: list[str], root: Path) -> Cost:
    costs = []
    for _ in range(ROUNDS):
        shutil.rmtree(root / ".covlens", ignore_errors=True)
        costs.append(measure(command, root))
    return sorted(costs, key=lambda cost: cost.wall_seconds)[ROUNDS // 2]


def check_lines(root: Path, expected: str) -> None:
    table = subprocess.check_output([COVLENS, "report"], cwd=root, text=True)
    found = next(row.split()[1] for row in table.splitlines() if row.startswith("Total"))
    if found != expected:
        raise SystemExit(f"the report has {expected} lines, but covlens counts {found}")


def installed_grcov() -> str:
    folder = TOOLS / "grcov"
    if not folder.exists():
        pinned = ["grcov", "--version", GRCOV_VERSION, "--locked"]
        subprocess.run(["cargo", "install", "--quiet", *pinned, "--root", folder], check=True)
    return str(folder / "bin/grcov")


def show(name: str, cost: Cost, own: Cost, megabytes: int) -> None:
    print(
        f"{name:<28} {cost.wall_seconds:6.2f} s wall {cost.cpu_seconds:6.2f} s CPU"
        f" {cost.peak_megabytes:5.0f} MB {megabytes / cost.wall_seconds:6.1f} MB/s"
        f" {cost.wall_seconds / own.wall_seconds:6.2f}x covlens",
        flush=True,
    )


def compare(form: Format, megabytes: int, with_lcov: bool, root: Path) -> None:
    report = root / "report.info"
    importing = [COVLENS, "import", report.name]
    write_report(report, form, megabytes // 10)
    tenth = median_cost(importing, root)
    expected = write_report(report, form, megabytes)
    own = median_cost(importing, root)
    check_lines(root, expected)
    show(f"{form.name}, {megabytes} MB", own, own, megabytes)
    show("  a tenth of it", tenth, own, megabytes // 10)
    if form is LCOV:
        grcov = [installed_grcov(), report.name, "--branch", "-t", "lcov", "-o", "merged.out"]
        show("  grcov", median_cost(grcov, root), own, megabytes)
    if form is LCOV and with_lcov:
        lcov = ["lcov", "--rc", "lcov_branch_coverage=1", "-a", report.name, "-o", "merged.out"]
        show("  lcov -a", measure(lcov, root), own, megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=200)
    parser.add_argument("--no-lcov", action="store_true", help="it takes minutes")
    arguments = parser.parse_args()
    for form in [LCOV, COBERTURA]:
        with tempfile.TemporaryDirectory() as folder:
            compare(form, arguments.megabytes, not arguments.no_lcov, Path(folder))


if __name__ == "__main__":
    main()
