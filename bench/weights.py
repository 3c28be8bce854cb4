"""Fits the weights of the combined locator to the clues that `localizing --tuning --keep` left.

They make the faulty lines as likely as can be, less a penalty for straying from the first guess.
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

import fault_corpus
import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

# What reason suggests. With few faults, it keeps a rare clue from getting a wild weight.
FIRST_GUESS = {
    "FailureCoverage": 2.0,
    "FailureRatio": 1.0,
    "Standing": 0.5,
    "TellingTurn": 1.0,
    "Crash": 2.0,
    "OnStack": 1.0,
    "BeforeStack": 1.0,
    "Defines": -1.0,
    "RanBefore": -1.0,
    "Named": 2.0,
    "Moves": 0.5,
    "Mends": 1.0,
    "MendsHarmlessly": 1.0,
    "Fixes": 2.0,
}
# Evidence never clears a line, whatever a few faults suggest. Only these may have either sign.
NO_EVIDENCE = {"Length", "Decides", "Defines", "RanBefore", "Tried"}
PENALTY = 1.5
STEPS = 1500
STEP_SIZE = 0.1


@dataclass(frozen=True)
class Sample:
    package: str
    clues: Vector
    is_faulty: NDArray[np.bool_]


def samples_in(folder: Path, way: str) -> tuple[list[str], list[Sample]]:
    names: list[str] = []
    samples = []
    for package in [it.name for it in fault_corpus.PACKAGES if it.is_for_tuning]:
        for result in json.loads((folder / f"{package}.json").read_text()):
            lines = result[way]["lines"]
            # With several groups, a line's clues are of one of them.
            if result[way]["groups"] == 1 and any(line["is_faulty"] for line in lines):
                names = list(lines[0]["clues"])
                clues = np.array([[line["clues"][name] for name in names] for line in lines])
                samples.append(Sample(package, clues, np.array([it["is_faulty"] for it in lines])))
    return names, samples


def mean_clues(clues: Vector, weights: Vector) -> Vector:
    scores = clues @ weights
    odds = np.exp(scores - scores.max())
    mean: Vector = odds @ clues / odds.sum()
    return mean


def fit(names: list[str], samples: list[Sample]) -> Vector:
    guess = np.array([FIRST_GUESS.get(name, 0.0) for name in names])
    least = np.array([-np.inf if name in NO_EVIDENCE else 0.0 for name in names])
    weights = guess.copy()
    for _ in range(STEPS):
        slope = PENALTY * (guess - weights)
        for sample in samples:
            slope += mean_clues(sample.clues[sample.is_faulty], weights)
            slope -= mean_clues(sample.clues, weights)
        weights = np.maximum(least, weights + STEP_SIZE * slope / len(samples))
    return weights


def rank(sample: Sample, weights: Vector) -> float:
    scores = sample.clues @ weights
    best = scores[sample.is_faulty].max()
    return float((scores > best).sum() + (1 + (scores == best).sum()) / 2)


def cross_check(names: list[str], samples: list[Sample]) -> str:
    """Ranks each package's faults with weights that were fitted to the others."""
    ranks = []
    for package in sorted({sample.package for sample in samples}):
        weights = fit(names, [it for it in samples if it.package != package])
        ranks += [rank(it, weights) for it in samples if it.package == package]
    first, five = (sum(it <= top for it in ranks) for top in (1, 5))
    return f"of {len(ranks)} faults, {first} come first and {five} in the top five"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    columns = []
    for way in ("default", "deep"):
        names, samples = samples_in(folder, way)
        print(f"{way}: {cross_check(names, samples)}")
        # A clue that never shows would keep its first guess.
        is_seen = np.any([sample.clues.any(axis=0) for sample in samples], axis=0)
        columns.append(fit(names, samples) * is_seen)
    for name, plain, deep in zip(names, *columns, strict=True):
        print(f"    (Clue::{name}, {plain:.2f}, {deep:.2f}),")


if __name__ == "__main__":
    main()
