"""CPU time of recording Rust suites, as a multiple of the plain run, beside cargo-llvm-cov.

Doctests are left out, since cargo-llvm-cov cannot measure them on a stable toolchain.
"""

import argparse

import rust_corpus
from corpus import COVLENS
from measure import cpu_ratios, measure


def ratios(crate: rust_corpus.Crate, rounds: int) -> str:
    folder = crate.fetch()
    plain = ["cargo", "test", "--tests"]
    commands = {
        "plain": plain,
        "covlens": [COVLENS, "run", "--", *plain],
        "cargo-llvm-cov": [*rust_corpus.llvm_cov(), "--no-clean", "--tests"],
    }
    for command in commands.values():
        measure(command, folder)
    unchanged = cpu_ratios(commands, folder, rounds)

    touch = ["sh", "-c", 'touch src/lib.rs && exec "$@"', "sh"]
    rebuilding = {name: [*touch, *command] for name, command in commands.items()}
    rebuilt = cpu_ratios(rebuilding, folder, rounds)

    whole = {"plain": ["cargo", "test"], "covlens": [COVLENS, "run", "--", "cargo", "test"]}
    with_paths = {"plain": plain, "covlens --paths": [COVLENS, "run", "--paths", "--", *plain]}
    lines = [f"nothing to build: {unchanged}", f"built again: {rebuilt}"]
    for title, pair in (("with doctests", whole), ("with paths", with_paths)):
        for command in pair.values():
            measure(command, folder)
        lines.append(f"{title}: {cpu_ratios(pair, folder, rounds)}")
    return "\n  ".join([crate.name, *lines])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    for crate in rust_corpus.chosen(arguments.projects):
        print(ratios(crate, arguments.rounds), flush=True)


if __name__ == "__main__":
    main()
