"""Imports each report that a folder's expected.tsv lists, and compares our figures with its row.

Usage: check_samples.py COVLENS FOLDER
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

# These are neither coverage nor the results of one run.
NOT_IMPORTED = {"cpan-testers"}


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


def differences(covlens: Path, folder: Path, row: dict[str, str]) -> list[str]:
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


def main() -> None:
    covlens, folder = (Path(it).resolve() for it in sys.argv[1:])
    with (folder / "expected.tsv").open(newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t", restval=""))
    rows = [row for row in rows if row["format"] not in NOT_IMPORTED]
    faults = [f"{row['path']}: {it}" for row in rows for it in differences(covlens, folder, row)]
    if faults or not rows:
        raise SystemExit("\n".join(faults) or "no sample is listed")
    print(f"{len(rows)} sample reports give their expected figures")


if __name__ == "__main__":
    main()
