"""Compiles Python's standard library with probes, and runs a slice of its tests through them.

Exits with 1 if a module does not compile, or if the tests end otherwise than without covlens.
"""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections import Counter
from pathlib import Path

from corpus import COVLENS
from measure import attempt

TESTED = """argparse ast base64 bisect calendar configparser contextlib copy csv dataclasses difflib
enum fnmatch fractions functools graphlib heapq htmlparser ipaddress json optparse pathlib plistlib
pprint queue random re shlex statistics string textwrap tomllib typing urlparse uuid zipfile"""

# Asks the import system for each file's code, and runs none of it.
COMPILE_ALL = """
import pathlib, sys
counts = {"with probes": 0, "without": 0}
for path in sorted(pathlib.Path("lib").resolve().rglob("*.py")):
    module = path.parent if path.stem == "__init__" else path.with_suffix("")
    specs = (it.find_spec(f"lib.{module.name}", [str(module.parent)]) for it in sys.meta_path)
    spec = next(it for it in specs if it)
    code = spec.loader.get_code(spec.name)
    plain = compile(path.read_bytes(), str(path), "exec", dont_inherit=True)
    counts["without" if code == plain else "with probes"] += 1
print(counts)
"""


def copy_library(root: Path) -> None:
    left_out = shutil.ignore_patterns(
        "site-packages", "test", "tests", "__pycache__", "lib-dynload"
    )
    shutil.copytree(sysconfig.get_path("stdlib"), root / "lib", ignore=left_out)
    names = [str(path.relative_to(root)) for path in (root / "lib").rglob("*.py")]
    (root / "covlens.toml").write_text(f"sources = {json.dumps(names)}")


def ending(command: list[str], root: Path) -> list[str]:
    """The tests that have failed, and the counts."""
    output = attempt(["env", "PYTHONPATH=lib", *command], root).output
    return re.findall(r"^(?:(?:ERROR|FAIL): .*|Ran \d+|OK.*|FAILED.*)", output, re.MULTILINE)


def check(root: Path) -> None:
    copy_library(root)
    subprocess.run([COVLENS, "run", "--", sys.executable, "-c", COMPILE_ALL], cwd=root, check=True)
    report = json.loads(subprocess.check_output([COVLENS, "report", "--format=json"], cwd=root))
    for reason, count in Counter(it["reason"] for it in report["skipped"]).most_common():
        print(f"  {count} left as they are: {reason}")

    tests = [sys.executable, "-m", "unittest", *(f"test.test_{name}" for name in TESTED.split())]
    plain, recorded = ending(tests, root), ending([COVLENS, "run", "--", *tests], root)
    report = json.loads(subprocess.check_output([COVLENS, "report", "--format=json"], cwd=root))
    print(f"plain: {plain}\nrecorded: {recorded}\nlines: {report['totals']['lines']}")
    raise SystemExit(plain != recorded or not plain)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check(Path(folder).resolve())
