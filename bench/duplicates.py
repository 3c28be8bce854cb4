"""`covlens duplicates` beside jscpd on Python's standard library, and how its time grows."""

import argparse
import json
import shutil
import statistics
import sysconfig
import tempfile
from collections import Counter
from pathlib import Path

import javascript_corpus
from corpus import COVLENS
from jscpd_report import Lines, all_lines, read_clones, whole_lines
from line_kinds import CODE, kinds_by_line
from measure import Cost, attempt, measure

MIN_LINES = 11

OURS = [COVLENS, "duplicates", "--with-tests", "--format", "json"]

# Its --min-lines is the last line less the first. The weak mode passes over comments.
PEER_SETTINGS = ["--format", "python", "--mode", "weak", "--min-lines", str(MIN_LINES - 1)]
VERBATIM = "jscpd, verbatim"
PEER_MODES = {VERBATIM: [], "jscpd, renamed": ["--ignore-identifiers", "--ignore-literals"]}


def copy_library(folder: Path, mark: str = "") -> None:
    library = Path(sysconfig.get_path("stdlib"))
    for path in library.rglob("*.py"):
        relative = path.relative_to(library)
        if "site-packages" not in relative.parts:
            (folder / relative).parent.mkdir(parents=True, exist_ok=True)
            (folder / relative).write_bytes(path.read_bytes() + mark.encode())


def median_costs(commands: dict[str, list[str]], folder: Path, rounds: int) -> dict[str, Cost]:
    # The contenders take turns, so that a busy spell on the machine hits them all.
    turns = [{name: measure(it, folder) for name, it in commands.items()} for _ in range(rounds)]
    return {
        name: Cost(
            statistics.median(turn[name].cpu_seconds for turn in turns),
            statistics.median(turn[name].wall_seconds for turn in turns),
            max(turn[name].peak_megabytes for turn in turns),
        )
        for name in commands
    }


def our_cost(folder: Path, rounds: int) -> Cost:
    return median_costs({"covlens": OURS}, folder, rounds)["covlens"]


def show(name: str, cost: Cost, base: Cost) -> None:
    print(
        f"{name:<26} {cost.wall_seconds:6.2f} s wall {cost.cpu_seconds:6.2f} s CPU"
        f" {cost.peak_megabytes:5.0f} MB  {cost.cpu_seconds / base.cpu_seconds:5.2f}x"
    )


def our_lines(library: Path) -> Lines:
    # Warnings come before the answer.
    answer = json.loads(attempt(OURS, library).output.splitlines()[-1])
    print(
        f"covlens: {len(answer['clones']):,} clones, {answer['duplicated_lines']:,} of"
        f" {answer['lines']:,} lines in {len(answer['files']):,} files;"
        f" {len(answer['skipped'])} files skipped"
    )
    places = (place for clone in answer["clones"] for place in clone["places"])
    return {(it["path"], line) for it in places for line in range(it["start"], it["end"] + 1)}


def peer_command(mode: str, work: Path) -> list[str]:
    jscpd = str(javascript_corpus.installed("jscpd") / ".bin/jscpd")
    output = ["--silent", "--reporters", "json", "--output", str(work / mode)]
    return [jscpd, ".", *PEER_SETTINGS, *PEER_MODES[mode], *output]


def show_recall(name: str, ours: Lines, theirs: Lines, library: Path) -> None:
    kinds = {path: kinds_by_line(library / path) for path in {path for path, _ in theirs}}
    reported, found = (
        Counter(kinds[path].get(line, CODE) for path, line in lines)
        for lines in (theirs, theirs & ours)
    )
    print(f"{name}: covlens finds {found.total() / len(theirs):.1%} of its {len(theirs):,} lines")
    for kind, count in sorted(reported.items()):
        print(f"  {kind:<28} {found[kind] / count:6.1%} of {count:,}")


def show_recalls(modes: list[str], work: Path) -> None:
    library = work / "library"
    ours = our_lines(library)
    for mode in modes:
        clones = read_clones(work / mode, library)
        show_recall(mode, ours, all_lines(clones), library)
        show_recall(f"{mode}, whole lines", ours, whole_lines(clones, MIN_LINES), library)


def beside_jscpd(work: Path, rounds: int) -> Cost:
    library = work / "library"
    copy_library(library)
    commands = {"covlens": OURS} | {mode: peer_command(mode, work) for mode in PEER_MODES}
    costs = median_costs(commands, library, rounds)
    for name, cost in costs.items():
        show(name, cost, costs["covlens"])
    return costs["covlens"]


def show_growth(work: Path, base: Cost, rounds: int) -> None:
    large = work / "large"
    for copy in range(10):
        copy_library(large / f"copy{copy}", f"\n# {copy}\n")
    show("ten libraries", our_cost(large, rounds), base)
    shutil.rmtree(large)

    large.mkdir()
    costs = {}
    for count in (100_000, 1_000_000):
        (large / "repeated.py").write_text("x = f(x) + 1\n" * count)
        costs[count] = our_cost(large, rounds)
        show(f"one line {count:,} times", costs[count], costs[100_000])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        # A child's peak memory starts at its parent's, so the answers are read last.
        show_growth(work, beside_jscpd(work, arguments.rounds), arguments.rounds)
        show_recalls(list(PEER_MODES), work)

        print("Without the test package")
        shutil.rmtree(work / "library/test")
        measure(peer_command(VERBATIM, work), work / "library")
        show_recalls([VERBATIM], work)


if __name__ == "__main__":
    main()
