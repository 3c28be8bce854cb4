"""CPU time of recording each Go corpus suite, as a multiple of the plain run, beside -cover."""

import argparse
import statistics

import go_corpus
from corpus import COVLENS
from measure import measure


def ratios(module: go_corpus.Module, rounds: int) -> str:
    folder = module.fetch()
    commands = {
        "plain": module.test_command(),
        "covlens": [COVLENS, "run", "--", *module.test_command()],
        "go test -cover": module.test_command("-cover"),
    }
    # Selecting no test fills the build cache in little time.
    for command in commands.values():
        measure([*command, "-run=^$"], folder)

    # The contenders take turns, so that a busy spell on the machine hits them all.
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            seconds[name].append(measure(command, folder).cpu_seconds)

    plain = statistics.median(seconds.pop("plain"))
    cells = [f"{name} {statistics.median(times) / plain:.2f}x" for name, times in seconds.items()]
    return f"{module.name}: plain {plain:.2f} s | " + " | ".join(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    for module in go_corpus.chosen(arguments.projects):
        print(ratios(module, arguments.rounds), flush=True)


if __name__ == "__main__":
    main()
