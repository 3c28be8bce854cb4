"""Compares covlens with Devel::Cover on Path-Tiny's suite.

On the lines where both see a statement, it checks whether each was covered. A difference is
printed, and makes the exit status 1. Lines that only one tool counts are printed too.
"""

import json
import subprocess
import sys
from pathlib import Path

import perl_corpus
from corpus import COVLENS
from measure import measure
from pace import fresh_copy

SOURCE = "lib/Path/Tiny.pm"

# For each line, how often each of its statements ran.
PRINT_COUNTS = """
my $lines = Devel::Cover::DB->new(db => shift)->merge_runs->cover->file(shift)->statement;
print encode_json({ map { $_ => [map { $_->covered } @{ $lines->location($_) }] } $lines->items });
"""


def covered_by_peer(folder: Path) -> dict[int, bool]:
    database = folder.parent / "cover_db"
    measure(perl_corpus.under_devel_cover(database), folder)
    reader = ["perl", "-MDevel::Cover::DB", "-MJSON::PP", "-e", PRINT_COUNTS, str(database), SOURCE]
    counts = json.loads(subprocess.check_output(reader, cwd=folder))
    return {int(line): any(map(int, of_line)) for line, of_line in counts.items()}


def covered_by_covlens(folder: Path) -> dict[int, bool]:
    measure([COVLENS, "run", "--", *perl_corpus.COMMAND], folder)
    report = subprocess.check_output([COVLENS, "report", SOURCE, "--format=json"], cwd=folder)
    [file] = json.loads(report)["files"]
    return dict.fromkeys(file["missed_lines"], False) | dict.fromkeys(file["covered_lines"], True)


def agrees() -> bool:
    with fresh_copy(perl_corpus.fetch()) as folder:
        theirs, ours = covered_by_peer(folder), covered_by_covlens(folder)
        texts = (folder / SOURCE).read_text().split("\n")
    common = ours.keys() & theirs.keys()
    different = {line for line in common if ours[line] != theirs[line]}
    print(f"{perl_corpus.NAME}: {len(different)} of {len(common)} lines differ")
    for name, lines in (("covlens", ours), ("Devel::Cover", theirs)):
        print(f"{name}: {sum(lines.values())} of {len(lines)} lines are covered")
    for line in sorted(different | (ours.keys() ^ theirs.keys())):
        verdicts = f"covlens {ours.get(line)}, Devel::Cover {theirs.get(line)}"
        print(f"  {line}: {verdicts}: {texts[line - 1].strip()}")
    return bool(common) and not different


if __name__ == "__main__":
    sys.exit(not agrees())
