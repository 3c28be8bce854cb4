"""Runs the tests of Go's standard library with and without covlens, as far as they stand alone.

A package is copied into a module if it needs nothing internal, no assembly and no other folder.
Exits with 1 if any test ends otherwise than without covlens.
"""

import json
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from corpus import COVLENS
from go_corpus import go
from measure import attempt

MODULE = "example.com/std"
TIED_TO_GOROOT = re.compile(r'"(\S*/)?internal/|"golang.org/x/|"C"|go:linkname|"\.\./')
# These use the network or the machine, or are internal themselves.
LEFT_OUT = re.compile(
    r"^(cmd|crypto|log/syslog|net|os|runtime|syscall|testing|vendor)|internal|testdata|/_"
)


def copy_packages(library: Path, root: Path) -> int:
    count = 0
    for folder in sorted({path.parent for path in library.rglob("*_test.go")}):
        name = folder.relative_to(library).as_posix()
        texts = {path.name: path.read_text() for path in folder.glob("*.go")}
        is_tied = any(map(TIED_TO_GOROOT.search, texts.values())) or any(folder.glob("*.s"))
        if LEFT_OUT.search(name) or is_tied:
            continue
        (root / name).mkdir(parents=True)
        for file, text in texts.items():
            own_import = rf'^(import |\t)(\. )?"{name}"$'
            moved = re.sub(own_import, rf'\1\2"{MODULE}/{name}"', text, flags=re.MULTILINE)
            (root / name / file).write_text(moved)
        if (folder / "testdata").exists():
            shutil.copytree(folder / "testdata", root / name / "testdata")
        count += 1
    return count


def outcomes(launcher: list[str], root: Path) -> set[tuple[str, str, str]]:
    tests = ["go", "test", "-json", "-short", "-count=1", "-vet=off", "./..."]
    lines = attempt([*launcher, *tests], root).output.splitlines()
    events = [json.loads(line) for line in lines if line.startswith("{")]
    ends = [it for it in events if it["Action"] in ("pass", "fail", "skip")]
    return {(it["Package"], it.get("Test", ""), it["Action"]) for it in ends}


def check(root: Path) -> None:
    count = copy_packages(Path(go(["env", "GOROOT"], root).strip()) / "src", root)
    (root / "go.mod").write_text(f"module {MODULE}\n\ngo 1.26\n")
    plain, recorded = outcomes([], root), outcomes([COVLENS, "run", "--"], root)
    report = json.loads(subprocess.check_output([COVLENS, "report", "--format=json"], cwd=root))
    print(f"{count} packages: {Counter(it[2] for it in plain)}, lines {report['totals']['lines']}")
    for difference in sorted(recorded - plain):
        print("  only with covlens:", *difference)
    raise SystemExit(plain != recorded or not plain)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check(Path(folder).resolve())
