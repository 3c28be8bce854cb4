"""CPU time of recording each Go corpus suite, as a multiple of the plain run, beside -cover."""

import argparse

import go_corpus
from corpus import COVLENS
from measure import cpu_ratios, measure


def ratios(module: go_corpus.Module, rounds: int) -> str:
    folder = module.fetch()
    commands = {
        "plain": module.test_command(),
        "covlens": [COVLENS, "run", "--", *module.test_command()],
        "covlens --paths": [COVLENS, "run", "--paths", "--", *module.test_command()],
        "go test -cover": module.test_command("-cover"),
    }
    # Selecting no test fills the build cache in little time.
    for command in commands.values():
        measure([*command, "-run=^$"], folder)

    return f"{module.name}: {cpu_ratios(commands, folder, rounds)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    for module in go_corpus.chosen(arguments.projects):
        print(ratios(module, arguments.rounds), flush=True)


if __name__ == "__main__":
    main()
