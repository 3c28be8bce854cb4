"""Pushing sqlparse's record to the team server, and its pages with many builds stored.

The peers are `covlens export` of the same record, and Python's http.server with the static
dashboard. It runs on SQLite, and under scripts/with-postgres on PostgreSQL too.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import corpus
from checkout import Checkout
from corpus import COVLENS, ENVIRONMENT
from measure import measure

TOKEN = "benchmark"
RECORD = [COVLENS, "run", "--", sys.executable, "-m", "pytest", "-q", "-k", "not under_1s"]
FEATURES = ["sql", "utils"]
OTHER_BRANCHES = 100
REQUIREMENTS = 30
REQUESTS_PER_PAGE = 200
READERS = 2
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def git(folder: Path, *words: str) -> None:
    measure(["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", *words], folder)


def fetch(address: str, body: Any = None) -> str:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(address, data, {"Authorization": f"Bearer {TOKEN}"})
    with DIRECT.open(request) as reply:
        return str(reply.read().decode())


@contextmanager
def listening(command: list[str], folder: Path) -> Iterator[tuple[str, int]]:
    """Gives the address that the command prints, and its process."""
    with subprocess.Popen(
        command,
        cwd=folder,
        env=ENVIRONMENT | {"COVLENS_TOKEN": TOKEN},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        assert process.stdout
        try:
            yield re.findall(r"http://[\d.:]+", process.stdout.readline())[0], process.pid
        finally:
            process.terminate()


def prepare(folder: Path) -> None:
    """Leaves the record of `staging`, into which the features are merged."""
    git(folder, "checkout", "-b", "staging")
    for name in FEATURES:
        git(folder, "checkout", "-b", name, "main")
        with (folder / f"sqlparse/{name}.py").open("a") as source:
            source.write("\n\ndef added(value):\n    return value\n")
        git(folder, "commit", "--all", "--message=feature")
        git(folder, "checkout", "staging")
        git(folder, "merge", "--no-ff", "--no-edit", name)
    measure(RECORD, folder)


def fill(folder: Path, url: str, count: int) -> str:
    def push(branch: str) -> float:
        flags = [f"--server={url}", "--project=sqlparse", f"--branch={branch}"]
        return measure(
            ["env", f"COVLENS_TOKEN={TOKEN}", COVLENS, "push", *flags], folder
        ).wall_seconds

    start = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=folder, text=True).strip()
    first, later = push("staging"), []
    for number in range(1, count):
        git(folder, "checkout", "--detach", start)
        git(folder, "commit", "--allow-empty", f"--message={number}")
        later.append(push(f"topic-{number}" if number <= OTHER_BRANCHES else "staging"))
    for number in range(REQUIREMENTS):
        branches = [*FEATURES, f"topic-{number + 1}"]
        links = [{"project": "sqlparse", "branch": it} for it in branches]
        fetch(f"{url}/api/v1/requirements", {"name": f"r{number}", "links": links})
    export = measure([COVLENS, "export", str(folder.parent / "record")], folder).wall_seconds
    return (
        f"first push {first:.2f} s ({first / export:.1f} times an export); "
        f"later ones {statistics.median(later):.2f} s, at most {max(later):.2f} s"
    )


def pages(url: str) -> dict[str, list[str]]:
    builds: list[str] = []
    while listed := json.loads(
        fetch(f"{url}/api/v1/projects/sqlparse/builds?limit=200&offset={len(builds)}")
    )["builds"]:
        builds += [it["page"].removesuffix("index.html") for it in listed]
    sources = set(re.findall(r"files/[\w-]+\.html", fetch(f"{url}{builds[0]}index.html")))
    of_builds = ["index.html", "tests.html", "change.html", "functions.html", "data/names.js"]
    return {
        "projects": ["/"],
        "project": ["/projects/sqlparse"],
        "branch": ["/projects/sqlparse/builds?branch=staging"],
        "badge": ["/projects/sqlparse/badge.svg"],
        "requirements": ["/requirements"],
        "requirement": [f"/requirements/r{it}" for it in range(REQUIREMENTS)],
        **{page: [build + page for build in builds] for page in of_builds},
        "source": [build + source for build in builds for source in sorted(sources)],
    }


def p99_milliseconds(url: str, paths: list[str]) -> float:
    def timed(path: str) -> float:
        started = time.perf_counter()
        fetch(url + path)
        return 1000 * (time.perf_counter() - started)

    with ThreadPoolExecutor(READERS) as readers:
        times = readers.map(timed, random.Random(1).choices(paths, k=REQUESTS_PER_PAGE))
        return statistics.quantiles(times, n=100)[-1]


def static_p99_milliseconds(folder: Path) -> float:
    measure([COVLENS, "dashboard"], folder)
    command = [sys.executable, "-u", "-m", "http.server", "--bind=127.0.0.1", "0"]
    with listening(command, folder / ".covlens/site") as (url, _):
        return p99_milliseconds(url, ["/tests.html"])


def report(name: str, database: str, folder: Path, count: int) -> None:
    command = [COVLENS, "serve", "--listen=127.0.0.1:0", f"--database={database}"]
    with listening([*command, "--rate-limit=1000000"], folder) as (url, process):
        print(f"{name}: {fill(folder, url, count)}", flush=True)
        times = {page: p99_milliseconds(url, paths) for page, paths in pages(url).items()}
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]
    slowest = max(times.values()) / static_p99_milliseconds(folder)
    print("  p99 in ms:", ", ".join(f"{page} {it:.0f}" for page, it in times.items()))
    print(f"  the slowest takes {slowest:.1f} times a static page; peak {int(peak) / 1024:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--builds", type=int, default=1000)
    arguments = parser.parse_args()
    [project] = corpus.chosen(["sqlparse"])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Checkout(project.fetch(), Path(scratch) / "project", RECORD, "none").folder
        prepare(folder)
        report("SQLite", f"{scratch}/server.db", folder, arguments.builds)
        if postgres := os.environ.get("COVLENS_TEST_POSTGRES"):
            git(folder, "checkout", "staging")
            report("PostgreSQL", postgres, folder, arguments.builds)


if __name__ == "__main__":
    main()
