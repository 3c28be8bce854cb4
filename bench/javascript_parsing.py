"""Checks that every file of a large node_modules still parses once instrumented.

The judges are V8 and esbuild. Exits with 1 if a file no longer parses or has gained a line.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import javascript_corpus as corpus
from corpus import COVLENS

EXTENSIONS = {".js", ".cjs", ".mjs", ".jsx", ".ts", ".cts", ".mts", ".tsx"}
CHECKER = Path(__file__).with_name("javascript_parses.cjs")


def copy_flat(packages: Path, root: Path) -> dict[str, Path]:
    """Numbers the files, so that no name or folder makes covlens leave one out."""
    paths = (path for path in sorted(packages.rglob("*")) if path.suffix in EXTENSIONS)
    sources = (path for path in paths if path.is_file() and ".d." not in path.name)
    originals = {f"{number}{path.suffix}": path for number, path in enumerate(sources)}
    for name, path in originals.items():
        shutil.copyfile(path, root / name)
    (root / "covlens.toml").write_text(f"sources = {json.dumps(list(originals))}\n")
    return originals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="?", type=Path)
    parser.add_argument("--paths", action="store_true")
    arguments = parser.parse_args()
    runners = corpus.installed("runners")
    packages = arguments.packages or runners
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        originals = copy_flat(packages, root)
        flags = ["--paths"] * arguments.paths
        command = [
            COVLENS,
            "run",
            *flags,
            "--",
            "node",
            "--no-warnings",
            "--experimental-vm-modules",
        ]
        checked = subprocess.run(
            [*command, str(CHECKER), str(runners / "esbuild")],
            cwd=root,
            capture_output=True,
            text=True,
            check=True,
        )
        answer = subprocess.check_output(
            [COVLENS, "report", "--format=json"], cwd=root, stderr=subprocess.DEVNULL
        )

    result = json.loads(checked.stdout)
    print(f"{len(originals):,} files, {result['checked']:,} with probes checked")
    reasons = Counter(
        skip["reason"].split(", since ")[-1] for skip in json.loads(answer)["skipped"]
    )
    for reason, count in reasons.most_common():
        print(f"  {count} left as they are: {reason}")
    for name, fault in result["faults"].items():
        print(f"  BROKEN {originals[name]}: {fault}")
    raise SystemExit(1 if result["faults"] or not result["checked"] else 0)


if __name__ == "__main__":
    main()
