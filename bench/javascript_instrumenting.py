"""Time of instrumenting ESLint's sources cold, beside `nyc instrument`."""

import shutil
import tempfile
from pathlib import Path

import javascript_corpus as corpus
from corpus import COVLENS
from measure import measure


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        shutil.copytree(corpus.installed("linters") / "eslint/lib", root / "lib")
        files = list(root.rglob("*.js"))
        lines = sum(path.read_bytes().count(b"\n") for path in files)
        print(f"{lines:,} lines in {len(files):,} files")

        # Ours also starts Node and writes a record.
        (root / "main.js").write_text("console.log('hello');\n")
        ours = measure([COVLENS, "run", "--", "node", "main.js"], root)
        peer = measure([corpus.peer("nyc"), "instrument", "lib", "instrumented"], root)
    for name, cost in {"covlens run": ours, "nyc instrument": peer}.items():
        print(
            f"{name:<15} {cost.wall_seconds:6.2f} s wall {cost.cpu_seconds:6.2f} s CPU"
            f" {cost.peak_megabytes:5.0f} MB"
        )
    print(f"covlens takes 1/{peer.cpu_seconds / ours.cpu_seconds:.0f} of the CPU time")


if __name__ == "__main__":
    main()
