"""How well `covlens suspects` finds real faults, beside plain Ochiai."""

import argparse
import json
import random
import time
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import fault_corpus
from faults import FAILURES, Fault, Workbench, breaks_some_tests, lines_of, overlap

NOT_LISTED = float("inf")
# Fitting needs the faulty lines and their nearest rivals.
SUSPECTS_KEPT = 400


@dataclass(frozen=True)
class Target:
    path: str
    lines: range

    def is_hit_by(self, suspect: Any) -> bool:
        own = range(suspect["line"], suspect["end_line"] + 1)
        return bool(suspect["path"] == self.path and any(line in own for line in self.lines))


def targets_of(bench: Workbench, faults: list[Fault]) -> list[Target]:
    """While the faults are in, and none has moved the lines of another."""
    return [Target(it.path, it.faulty_lines(lines_of(bench.folder / it.path))) for it in faults]


def rank_of(target: Target, suspects: list[Any]) -> float:
    """That of the best faulty line, which stands in the middle of its tie."""
    hits = [it["rank"] + (it["tied"] - 1) / 2 for it in suspects if target.is_hit_by(it)]
    return float(min(hits, default=NOT_LISTED))


def ways_to_ask(budget: int) -> dict[str, list[str]]:
    ways = {"ochiai": ["--locator", "ochiai"], "default": []}
    return {**ways, "deep": ["--deep", "--budget", str(budget)]} if budget else ways


def single(bench: Workbench, fault: Fault, budget: int) -> dict[str, Any] | None:
    with bench.faulty(fault):
        outcomes = bench.record()
        if not breaks_some_tests(outcomes):
            return None
        [target] = targets_of(bench, [fault])
        result: dict[str, Any] = {"failing": [it for it in outcomes if outcomes[it] in FAILURES]}
        for name, flags in ways_to_ask(budget).items():
            started = time.perf_counter()
            answer = bench.ask("suspects", "--unstable-clues", *flags)
            suspects = answer["suspects"]
            result[name] = {
                "seconds": time.perf_counter() - started,
                "rank": rank_of(target, suspects),
                "groups": len(answer["groups"]),
                "fixes": len(answer["possible_fixes"]),
                "mutants": answer["deep"],
                "lines": [
                    {"is_faulty": target.is_hit_by(it), "clues": it["clues"]}
                    for it in suspects[:SUSPECTS_KEPT]
                    if "clues" in it
                ],
            }
    return result


def double(bench: Workbench, pair: tuple[Fault, Fault], budget: int) -> dict[str, list[float]]:
    """Each fault's rank: for Ochiai in its one list, and otherwise in the best group's."""
    ranks: dict[str, list[float]] = {}
    with bench.faulty(*pair):
        if breaks_some_tests(bench.record()):
            targets = targets_of(bench, list(pair))
            for name, flags in ways_to_ask(budget).items():
                answer = bench.ask("suspects", *flags)
                lists = [answer] if name == "ochiai" else answer["groups"]
                ranks[name] = [min(rank_of(it, by["suspects"]) for by in lists) for it in targets]
                ranks["groups"] = [len(answer["groups"])]
    return ranks


def pairs_among(faults: list[Fault], count: int) -> list[tuple[Fault, Fault]]:
    def keeps_lines(pair: tuple[Fault, Fault]) -> bool:
        upper, lower = sorted(pair, key=lambda it: it.start)
        is_in_place = upper.path != lower.path or len(upper.text) == upper.end - upper.start
        return is_in_place and not overlap(upper, lower)

    pairs = [pair for pair in combinations(faults, 2) if keeps_lines(pair)]
    return random.Random(1).sample(pairs, min(count, len(pairs)))


def shares(ranks: list[float]) -> str:
    first, five = (sum(rank <= top for rank in ranks) / len(ranks) for top in (1, 5))
    return f"first {first:.0%}, top five {five:.0%}"


def summary(title: str, results: list[Any], ways: list[str]) -> str:
    cells = [f"{name}: {shares([it[name]['rank'] for it in results])}" for name in ways]
    slowest = max(it["default"]["seconds"] for it in results)
    split = sum(it["default"]["groups"] > 1 for it in results)
    cells.append(f"{split} split into groups, slowest default {slowest:.2f} s")
    if "deep" in ways:
        cells.append(f"{sum(it['deep']['fixes'] > 0 for it in results)} with a possible fix")
    return f"{title} ({len(results)} faults) | " + " | ".join(cells)


def summary_of_pairs(results: list[dict[str, list[float]]], ways: list[str]) -> str:
    cells = [f"{sum(it['groups'][0] > 1 for it in results)} split into groups"]
    for name in ways:
        both = sum(max(it[name]) <= 5 for it in results) / len(results)
        each = shares([rank for it in results for rank in it[name]])
        cells.append(f"{name}: {each}, both in the top five {both:.0%}")
    return f"two faults at once ({len(results)} pairs) | " + " | ".join(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", help="default: all that are not for tuning")
    parser.add_argument("--tuning", action="store_true", help="take those for tuning")
    parser.add_argument("--budget", type=int, default=30, help="for --deep; 0 leaves it out")
    parser.add_argument("--faults", type=int, default=25, help="at most, for each package")
    parser.add_argument("--pairs", type=int, default=4, help="for each package")
    parser.add_argument("--keep", type=Path, help="a folder for the clues, to fit weights to")
    arguments = parser.parse_args()
    packages = fault_corpus.chosen(arguments.packages)
    packages = [it for it in packages if arguments.packages or it.is_for_tuning == arguments.tuning]
    ways = list(ways_to_ask(arguments.budget))

    singles: list[dict[str, Any]] = []
    doubles: list[dict[str, list[float]]] = []
    for package in packages:
        bench = Workbench(package)
        faults = bench.faults()
        tried = [single(bench, fault, arguments.budget) for fault in faults[: arguments.faults]]
        results = [it for it in tried if it]
        singles += results
        pairs = pairs_among(faults, arguments.pairs)
        doubles += filter(None, [double(bench, pair, arguments.budget) for pair in pairs])
        if results:
            print(summary(package.name, results, ways), flush=True)
        if arguments.keep and results:
            arguments.keep.mkdir(parents=True, exist_ok=True)
            (arguments.keep / f"{package.name}.json").write_text(json.dumps(results))
    if singles:
        print(summary("all", singles, ways))
    if doubles:
        print(summary_of_pairs(doubles, ways))


if __name__ == "__main__":
    main()
