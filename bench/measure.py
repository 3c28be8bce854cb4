"""Runs a command and says what it cost, with all its child processes."""

import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from corpus import ENVIRONMENT


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float


@dataclass(frozen=True)
class Result:
    status: int
    output: str
    cost: Cost


def attempt(command: list[str], folder: Path) -> Result:
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=ENVIRONMENT, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        cost = Cost(usage.ru_utime + usage.ru_stime, wall_seconds, usage.ru_maxrss / 1024)
        return Result(process.returncode, output.read().decode(errors="replace"), cost)


def measure(command: list[str], folder: Path) -> Cost:
    result = attempt(command, folder)
    if result.status != 0:
        raise SystemExit(f"{command} failed:\n{result.output}")
    return result.cost


def cpu_ratios(commands: dict[str, list[str]], folder: Path, rounds: int) -> str:
    """Each command's CPU time as a multiple of that of the one called "plain": the median round."""
    # The contenders take turns, so that a busy spell on the machine hits them all.
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            seconds[name].append(measure(command, folder).cpu_seconds)

    plain = seconds.pop("plain")
    cells = []
    for name, times in seconds.items():
        ratios = [own / base for own, base in zip(times, plain, strict=True)]
        cells.append(f"{name} {statistics.median(ratios):.2f}x")
    return f"plain {statistics.median(plain):.2f} s | " + " | ".join(cells)
