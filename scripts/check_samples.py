"""Imports each report that a folder's expected.tsv lists, and compares our figures with its row.

Those of CPAN Testers are served from loopback instead.

Usage: check_samples.py COVLENS FOLDER
"""

import csv
import json
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from typing import Any

CPAN_TESTERS = "cpan-testers"


def figures_of(report: dict[str, Any]) -> dict[str, int | None]:
    figures: dict[str, int | None] = {
        "files": len(report["files"]),
        "tests": report["tests"]["total"],
        "failures": report["tests"]["failed"],
    }
    for measure in ("lines", "branches"):
        ratio = report["totals"][measure] or {}
        figures[f"{measure}_total"] = ratio.get("total")
        figures[f"{measure}_covered"] = ratio.get("covered")
    return figures


def import_differences(covlens: Path, folder: Path, row: dict[str, str]) -> list[str]:
    with tempfile.TemporaryDirectory() as project:
        output = ""
        for arguments in (["import", str(folder / row["path"])], ["report", "--format=json"]):
            command = [str(covlens), "-C", project, *arguments]
            finished = subprocess.run(command, capture_output=True, text=True, check=False)
            if finished.returncode != 0:
                return [finished.stderr.strip()]
            output = finished.stdout
    return [
        f"{name} is {figure}, and not {row[name]}"
        for name, figure in figures_of(json.loads(output)).items()
        if row[name] and figure != int(row[name])
    ]


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object, **__: object) -> None:
        pass


def testers_answer(covlens: Path, dist: str, version: str, replies: dict[str, bytes]) -> Any:
    with tempfile.TemporaryDirectory() as served, tempfile.TemporaryDirectory() as project:
        for route, reply in replies.items():
            Path(served, route).parent.mkdir(parents=True)
            Path(served, route).write_bytes(reply)
        with HTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=served)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            api = f"http://127.0.0.1:{server.server_port}"
            query = [CPAN_TESTERS, dist, "--release", version, "--api", api, "--format=json"]
            command = [str(covlens), "-C", project, *query]
            # An empty environment has no proxy, and leaves fetching on.
            finished = subprocess.run(command, env={}, capture_output=True, text=True, check=False)
            server.shutdown()
    if finished.returncode != 0:
        raise SystemExit(finished.stderr.strip())
    return json.loads(finished.stdout)


def summary_differences(covlens: Path, sample: bytes) -> list[str]:
    rows = json.loads(sample)
    dist = rows[0]["distribution"]
    faults = []
    for version in sorted({row["version"] for row in rows}):
        expected = Counter(row["state"] for row in rows if row["version"] == version)
        answer = testers_answer(covlens, dist, version, {f"summary/{dist}/{version}": sample})
        if Counter(answer["reports"]) != expected:
            faults.append(f"{version} has {answer['reports']}, and not {expected}")
    return faults


def report_differences(covlens: Path, sample: bytes) -> list[str]:
    """The summary calls the report a failure, since only those are shown."""
    report = json.loads(sample)
    dist, version = report["distribution"]["name"], report["distribution"]["version"]
    summary = json.dumps([{"guid": "sample", "grade": "fail"}]).encode()
    replies = {f"summary/{dist}/{version}": summary, "report/sample": sample}
    modules = testers_answer(covlens, dist, version, replies)["failures"][0]["modules"]
    expected = {it["name"]: it["have"] for it in report["distribution"]["prerequisites"]}
    expected |= report["environment"]["language"]["toolchain"]
    return [] if modules == expected else [f"the modules are {modules}, and not {expected}"]


def differences(covlens: Path, folder: Path, row: dict[str, str]) -> list[str]:
    if row["format"] != CPAN_TESTERS:
        return import_differences(covlens, folder, row)
    sample = (folder / row["path"]).read_bytes()
    is_summary = isinstance(json.loads(sample), list)
    return (summary_differences if is_summary else report_differences)(covlens, sample)


def main() -> None:
    covlens, folder = (Path(it).resolve() for it in sys.argv[1:])
    with (folder / "expected.tsv").open(newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t", restval=""))
    faults = [f"{row['path']}: {it}" for row in rows for it in differences(covlens, folder, row)]
    if faults or not rows:
        raise SystemExit("\n".join(faults) or "no sample is listed")
    print(f"{len(rows)} sample reports give their expected figures")


if __name__ == "__main__":
    main()
