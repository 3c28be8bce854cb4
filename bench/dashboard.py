"""Time of `dashboard` beside `coverage html --show-contexts` and genhtml, on the same suites."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import corpus
from corpus import COVLENS
from javascript_corpus import installed
from measure import Cost, measure

ROUNDS = 5


def median_cost(command: list[str], folder: Path) -> Cost:
    costs = [measure(command, folder) for _ in range(ROUNDS)]
    return sorted(costs, key=lambda cost: cost.wall_seconds)[ROUNDS // 2]


def show_opening_times(root: Path) -> None:
    chromium = shutil.which("chromium")
    if chromium is None:
        raise SystemExit("chromium is not on PATH")
    site = root / ".covlens/site"
    largest_source = max((site / "files").iterdir(), key=lambda path: path.stat().st_size)
    pages = [site / "index.html", site / "tests.html", site / "blueprint.html", largest_source]
    script = Path(__file__).with_name("page_opening.cjs")
    playwright = installed("browser") / "playwright-core"
    subprocess.run(["node", script, playwright, chromium, *pages], check=True)


def compare(project: corpus.Project, folder: Path) -> None:
    shutil.copytree(project.fetch(), folder, ignore=shutil.ignore_patterns(".cov*"))
    pytest = [sys.executable, "-m", "pytest", "-q"]
    per_test = [f"--cov={project.package}", "--cov-branch", "--cov-context=test", "--cov-report="]
    measure([*pytest, "-p", "pytest_cov", *per_test], folder)
    measure([COVLENS, "run", "--paths", "--source", project.package, "--", *pytest], folder)
    lcov = subprocess.check_output([COVLENS, "report", "--format=lcov"], cwd=folder)
    (folder.parent / "lcov.info").write_bytes(lcov)

    # coverage.py skips the pages that it finds unchanged, so each round gets a new folder.
    coverage = f"{sys.executable} -m coverage html -q --show-contexts -d ../html$$"
    commands = {
        "covlens": [COVLENS, "dashboard"],
        "coverage html": ["sh", "-c", f"exec {coverage}"],
        "genhtml": ["genhtml", "-q", "--branch-coverage", "-o", "../genhtml", "../lcov.info"],
    }
    costs = {name: median_cost(command, folder) for name, command in commands.items()}
    print(project.name)
    for name, cost in costs.items():
        print(
            f"  {name:<14} {cost.wall_seconds:6.3f} s wall {cost.cpu_seconds:6.3f} s CPU"
            f" {cost.wall_seconds / costs['covlens'].wall_seconds:6.1f}x covlens",
            flush=True,
        )
    show_opening_times(folder)


if __name__ == "__main__":
    for chosen in corpus.chosen(sys.argv[1:]):
        with tempfile.TemporaryDirectory() as scratch:
            compare(chosen, Path(scratch) / chosen.name)
