"""CPU time of recording Path-Tiny's suite, as a multiple of the plain run, beside Devel::Cover."""

import argparse

import perl_corpus
from corpus import COVLENS
from measure import cpu_ratios, measure
from pace import fresh_copy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    with fresh_copy(perl_corpus.fetch()) as folder:
        commands = {
            "plain": perl_corpus.COMMAND,
            "covlens": [COVLENS, "run", "--", *perl_corpus.COMMAND],
            "covlens --paths": [COVLENS, "run", "--paths", "--", *perl_corpus.COMMAND],
            "Devel::Cover": perl_corpus.under_devel_cover(folder.parent / "cover_db"),
        }
        for command in commands.values():
            measure(command, folder)
        print(f"{perl_corpus.NAME}: {cpu_ratios(commands, folder, arguments.rounds)}")


if __name__ == "__main__":
    main()
