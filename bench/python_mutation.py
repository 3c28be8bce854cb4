"""Mutants tried per second on Python projects, beside mutmut, with one worker each."""

import argparse
import json
import subprocess

import corpus
from measure import attempt
from pace import Pace, beside, covlens_pace, fresh_copy

TARGETS = {
    "sqlparse": "sqlparse/filters/reindent.py",
    "toolz": "toolz/itertoolz.py",
}
# These have a time limit, which mutmut's first run overruns.
SELECTION = ["-k", "not under_1s"]
ENVIRONMENT = corpus.TOOLS / "mutmut"
# For a mutant that mutmut has not tried: not yet, no test reaches it, skipped, or cut short.
NOT_TRIED = (None, 5, 33, 34, 2)


def mutmut_pace(project: corpus.Project, seconds: int) -> Pace:
    """Under a time limit, it gets through its quickest mutants, but its start-up weighs more."""
    target = TARGETS[project.name]
    settings = {
        "source_paths": [project.package],
        "only_mutate": [target],
        "also_copy": ["tlz"],
        "pytest_add_cli_args_test_selection": SELECTION,
    }
    table = "".join(f"{name} = {json.dumps(value)}\n" for name, value in settings.items())
    limit = ["timeout", "--signal=INT", "--kill-after=5", str(seconds)]
    with fresh_copy(project.fetch()) as folder:
        with (folder / "pyproject.toml").open("a") as file:
            file.write(f"\n[tool.mutmut]\n{table}")
        result = attempt(
            [*limit, str(ENVIRONMENT / "bin/mutmut"), "run", "--max-children=1"], folder
        )
        results = folder / "mutants" / f"{target}.meta"
        statuses = json.loads(results.read_text())["exit_code_by_key"] if results.exists() else {}
    tried = sum(status not in NOT_TRIED for status in statuses.values())
    if not tried:
        raise SystemExit(f"mutmut tried no mutant:\n{result.output[-3000:]}")
    return Pace(tried, result.cost.wall_seconds)


def compare(project: corpus.Project, peer_seconds: int | None) -> str:
    pytest = [str(ENVIRONMENT / "bin/python"), "-m", "pytest", "-q", *SELECTION]
    own, text = covlens_pace(project.fetch(), pytest, [TARGETS[project.name]])
    if peer_seconds is not None:
        text += " | " + beside(own, "mutmut", mutmut_pace(project, peer_seconds))
    return f"{project.name}: {text}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", help=f"of {', '.join(TARGETS)}")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--peer-seconds", type=int, default=0, help="stop mutmut then; 0 is never")
    arguments = parser.parse_args()
    # Both contenders run their tests in it.
    install = corpus.REPOSITORY / "scripts/install-python"
    subprocess.run([install, ENVIRONMENT.name, "3.11", "mutmut"], check=True)
    for project in corpus.chosen(arguments.projects or list(TARGETS)):
        print(compare(project, None if arguments.no_peers else arguments.peer_seconds), flush=True)


if __name__ == "__main__":
    main()
