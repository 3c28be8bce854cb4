"""Instruments every module of this machine's Perl library, and checks that each compiles as before.

Perl's warnings must be the same too, and so must the lines that it gives the statements.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from corpus import COVLENS

# Compiles a file, and prints the line of each statement in its named subs.
LIST_LINES = r"""
package Lister;
require B;
sub lines {
    my ($op) = @_;
    print $op->line, "\n" if ref $op eq 'B::COP' && $op->name ne 'null';
    return if !($op->flags & B::OPf_KIDS());
    for (my $kid = $op->first; $$kid; $kid = $kid->sibling) { lines($kid) }
}
sub stash {
    my ($name) = @_;
    for my $key (grep { $_ ne 'main::' } keys %$name) {
        stash("$name$key"), next if $key =~ /::$/;
        my $sub = defined &{"$name$key"} && B::svref_2object(\&{"$name$key"}) or next;
        lines($sub->ROOT) if ($sub->FILE // '') eq $0 && ${ $sub->ROOT };
    }
}
CHECK { stash('main::') }
1;
"""


def gather(project: Path) -> list[str]:
    folders = subprocess.check_output(["perl", "-le", "print for @INC"], text=True).split("\n")
    names = []
    for number, folder in enumerate(map(Path, filter(None, folders))):
        for module in sorted(folder.rglob("*.pm")):
            name = f"lib/{number}/{module.relative_to(folder)}"
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(module, project / name)
            names.append(name)
    return names


def compiled(folder: Path, name: str) -> tuple[int, list[bytes], set[bytes]]:
    """Perl's status, its complaints, and the lines of the statements."""
    command = ["perl", f"-I{folder.parent}", "-MLister", "-c", name]
    result = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
    complaints = sorted(set(result.stderr.split(b"\n")))
    return result.returncode, complaints, set(result.stdout.split())


def check(scratch: Path, flags: list[str], step: int) -> bool:
    project, mirror = scratch / "project", scratch / "mirror"
    names = gather(project)
    (scratch / "Lister.pm").write_text(LIST_LINES)
    instrument = [COVLENS, "instrument", *flags, "--out", str(mirror)]
    subprocess.run(instrument, cwd=project, check=True, capture_output=True)

    verdicts: Counter[str] = Counter()
    for name in names[::step]:
        status, complaints, lines = compiled(project, name)
        own_status, own_complaints, own_lines = compiled(mirror, name)
        if status != 0:
            verdict = "do not compile by themselves"
        elif own_status != 0:
            verdict = "no longer compile"
        elif own_complaints != complaints:
            verdict = "have other warnings"
        elif not lines <= own_lines:
            verdict = "have a statement on another line"
        else:
            verdict = "compile as before"
        verdicts[verdict] += 1
        if status == 0 and verdict != "compile as before":
            print(f"  {name}: {set(own_complaints) ^ set(complaints) or lines - own_lines}")

    subprocess.run([COVLENS, "import", str(mirror)], cwd=project, check=True, capture_output=True)
    report = subprocess.check_output([COVLENS, "report", "--format=json"], cwd=project)
    skipped = json.loads(report)["skipped"]
    of_paths = sum(it["reason"].startswith("the paths of") for it in skipped)
    print(f"{len(names)} files; {len(skipped)} places are skipped, {of_paths} only for paths")
    print(dict(verdicts))
    return not verdicts["no longer compile"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--paths", action="store_true")
    parser.add_argument("--every", type=int, default=1, help="compile only each Nth module")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(
            not check(Path(temporary).resolve(), ["--paths"] * arguments.paths, arguments.every)
        )
