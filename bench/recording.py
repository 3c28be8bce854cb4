"""CPU time of recording each corpus suite, as a multiple of the plain run, beside the peers."""

import argparse
import sys

import corpus
from measure import cpu_ratios, measure

# These have a time limit, which the slower peers overrun.
PYTEST = ["-m", "pytest", "-q", "-k", "not under_1s"]


def contenders(project: corpus.Project) -> dict[str, list[str]]:
    plain = [sys.executable, *PYTEST]
    per_test = [f"--cov={project.package}", "--cov-branch", "--cov-context=test", "--cov-report="]
    slipcover = ["-m", "slipcover", "--branch", "--source", project.package]
    return {
        "plain": plain,
        "covlens": [corpus.COVLENS, "run", "--", *plain],
        "covlens --counts": [corpus.COVLENS, "run", "--counts", "--", *plain],
        "covlens --paths": [corpus.COVLENS, "run", "--paths", "--", *plain],
        "pytest-cov": [*plain, "-p", "pytest_cov", *per_test],
        "testmon": [*plain, "-p", "testmon.pytest_testmon", "--testmon-noselect"],
        "SlipCover": [sys.executable, *slipcover, *PYTEST],
    }


def ratios(project: corpus.Project, rounds: int, with_peers: bool) -> str:
    folder = project.fetch()
    commands = contenders(project)
    if not with_peers:
        commands = {name: commands[name] for name in ("plain", "covlens", "covlens --paths")}
    # Collecting imports everything, which is enough to warm the caches.
    for name in ("plain", "covlens", "covlens --counts", "covlens --paths"):
        if name in commands:
            measure([*commands[name], "--collect-only"], folder)

    return f"{project.name}: {cpu_ratios(commands, folder, rounds)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    for project in corpus.chosen(arguments.projects):
        print(ratios(project, arguments.rounds, not arguments.no_peers), flush=True)


if __name__ == "__main__":
    main()
