"""CPU time of recording each JavaScript suite, as a multiple of the plain run, beside the peers.

None of the peers records per test.
"""

import argparse

import javascript_corpus as corpus
from corpus import COVLENS
from measure import cpu_ratios, measure

OURS = ("plain", "covlens", "covlens --paths")


def contenders(project: corpus.Project) -> dict[str, list[str]]:
    plain = project.command
    commands = {
        "plain": plain,
        "covlens": [COVLENS, "run", "--", *plain],
        "covlens --counts": [COVLENS, "run", "--counts", "--", *plain],
        "covlens --paths": [COVLENS, "run", "--paths", "--", *plain],
    }
    if project.runner == "jest":
        own = [*plain, "--coverage", "--coverageReporters=json"]
        return {**commands, "Jest Babel": own, "Jest V8": [*own, "--coverageProvider=v8"]}
    if project.runner == "vitest":
        own = [*plain, "--coverage", "--coverage.reporter=json"]
        return {
            **commands,
            "Vitest V8": own,
            "Vitest Istanbul": [*own, "--coverage.provider=istanbul"],
        }
    return {
        **commands,
        "nyc": [corpus.peer("nyc"), "--check-coverage=false", "--reporter=json", *plain],
        "c8": [corpus.peer("c8"), "--check-coverage=false", "--reporter=json", *plain],
    }


def ratios(project: corpus.Project, rounds: int, with_peers: bool) -> str:
    folder = project.fetch()
    commands = contenders(project)
    if not with_peers:
        commands = {name: commands[name] for name in OURS}

    # This only warms the caches.
    for command in commands.values():
        measure(command, folder)
    return f"{project.name}: {cpu_ratios(commands, folder, rounds)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    for project in corpus.chosen(arguments.projects):
        print(ratios(project, arguments.rounds, not arguments.no_peers), flush=True)


if __name__ == "__main__":
    main()
