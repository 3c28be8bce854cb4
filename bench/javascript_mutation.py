"""Mutants tried per second under Jest, beside StrykerJS, with one worker each."""

import argparse
import json

import javascript_corpus as corpus
from measure import measure
from pace import Pace, beside, covlens_pace, fresh_copy, tried_in

(PROJECT,) = corpus.chosen(["jsx-ast-utils"])
TARGETS = ["src/getProp.js", "src/hasProp.js"]
TESTS = "**/__tests__/src/*.js"


def stryker_pace() -> Pace:
    packages = corpus.installed("stryker")
    with fresh_copy(PROJECT.fetch()) as folder:
        report = folder.parent / "report.json"
        settings = {
            "plugins": [str(packages / "@stryker-mutator/jest-runner/dist/src/index.js")],
            "testRunner": "jest",
            "jest": {"config": {"testMatch": [TESTS]}},
            "coverageAnalysis": "perTest",
            "concurrency": 1,
            "mutate": TARGETS,
            "reporters": ["json"],
            "jsonReporter": {"fileName": str(report)},
        }
        (folder / "stryker.config.json").write_text(json.dumps(settings))
        cost = measure([str(packages / ".bin/stryker"), "run"], folder)
        return Pace(tried_in(report), cost.wall_seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    own, text = covlens_pace(PROJECT.fetch(), PROJECT.command, TARGETS)
    if not arguments.no_peers:
        text += " | " + beside(own, "StrykerJS", stryker_pace())
    print(f"{PROJECT.name}: {text}")


if __name__ == "__main__":
    main()
