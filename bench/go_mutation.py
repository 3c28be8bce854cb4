"""Mutants tried per second on Go projects, beside Gremlins, with one worker each."""

import argparse
import json
import os
import re
import subprocess
from pathlib import Path

import go_corpus
from corpus import COVLENS, TOOLS
from measure import measure
from pace import WITH_MEMORY_LIMIT, Pace, beside, covlens_pace, fresh_copy

GREMLINS_VERSION = "v0.6.0"

# Few enough files for Gremlins to end within minutes.
TARGETS = {
    "cobra": ["args.go", "flag_groups.go"],
    "chi": ["chain.go", "context.go", "mux.go"],
}


def install_gremlins() -> Path:
    program = TOOLS / f"gremlins-{GREMLINS_VERSION}" / "gremlins"
    if not program.exists():
        package = f"github.com/go-gremlins/gremlins/cmd/gremlins@{GREMLINS_VERSION}"
        environment = {**os.environ, "GOBIN": str(program.parent)}
        subprocess.run(["go", "install", package], env=environment, check=True)
    return program


def gremlins_pace(module: go_corpus.Module) -> Pace:
    program = install_gremlins()
    with fresh_copy(module.fetch()) as folder:
        sources = {str(path.relative_to(folder)) for path in folder.rglob("*.go")}
        others = "|".join(map(re.escape, sorted(sources - set(TARGETS[module.name]))))
        flags = [word for word in module.test_command() if word.startswith("-")]
        command = [
            *["env", f"GOFLAGS={' '.join(flags)}", str(program), "unleash", "--workers=1"],
            *[f"--exclude-files=^({others})$", "--output=../report.json"],
            # These are off by default, and among our own mutators.
            *["--invert-assignments", "--invert-logical"],
        ]
        cost = measure([*WITH_MEMORY_LIMIT, *command], folder)
        files = json.loads((folder.parent / "report.json").read_text())["files"]
    statuses = [mutant["status"] for file in files for mutant in file["mutations"]]
    tried = sum(status in ("KILLED", "LIVED", "TIMED OUT") for status in statuses)
    return Pace(tried, cost.wall_seconds)


def compare(module: go_corpus.Module, with_peers: bool) -> str:
    # Selecting no test fills the build cache with the standard library, for each contender.
    for command in (
        [COVLENS, "run", "--", *module.test_command()],
        module.test_command(),
        module.test_command("-cover"),
    ):
        measure([*command, "-run=^$"], module.fetch())

    own, text = covlens_pace(module.fetch(), module.test_command(), TARGETS[module.name])
    if with_peers:
        text += " | " + beside(own, "Gremlins", gremlins_pace(module))
    return f"{module.name}: {text}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", help=f"of {', '.join(TARGETS)}")
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    for module in go_corpus.chosen(arguments.projects or list(TARGETS)):
        print(compare(module, not arguments.no_peers), flush=True)


if __name__ == "__main__":
    main()
