"""Time and memory of instrumenting a million lines, cold and warm, beside Python's own compiler.

The lines are copies of Python's standard library, each file made unique so that no cache helps.
"""

import argparse
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from corpus import COVLENS
from measure import Cost, measure

LEFT_OUT = {"site-packages", "test", "tests", "idle_test", "lib2to3"}


def library_copies() -> Iterator[tuple[Path, bytes]]:
    library = Path(sysconfig.get_path("stdlib"))
    paths = sorted(path.relative_to(library) for path in library.rglob("*.py"))
    for copy in count():
        for path in paths:
            text = (library / path).read_bytes()
            is_generated = b"generated" in text[:2048].lower()
            if LEFT_OUT.isdisjoint(path.parts) and not is_generated:
                yield f"copy{copy}" / path, text + f"\n# {copy} {path}\n".encode()


def write_project(root: Path, wanted_lines: int) -> str:
    lines = 0
    for files, (path, text) in enumerate(library_copies(), start=1):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text)
        lines += text.count(b"\n")
        if lines >= wanted_lines:
            return f"{lines:,} lines in {files:,} files"
    raise AssertionError("the copies never end")


def show(name: str, cost: Cost, peer: Cost) -> None:
    print(
        f"{name:<13} {cost.wall_seconds:6.2f} s wall {cost.cpu_seconds:6.2f} s CPU"
        f" {cost.peak_megabytes:5.0f} MB  {cost.cpu_seconds / peer.cpu_seconds:.3f}x compileall"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=1_000_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        print(write_project(root, arguments.lines))
        (root / "main.py").write_text("print('hello')\n")
        run = [COVLENS, "run", "--", sys.executable, "main.py"]
        costs = {
            "run, cold": measure(run, root),
            "run, warm": measure(run, root),
            "report": measure([COVLENS, "report"], root),
        }
        shutil.rmtree(root / ".covlens")
        peer = measure([sys.executable, "-m", "compileall", "-q", "."], root)
        for name, cost in {**costs, "compileall": peer}.items():
            show(name, cost, peer)


if __name__ == "__main__":
    main()
