"""The projects on which test selection is tried, each with an earlier release."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

import corpus
import go_corpus
import javascript_corpus

# For each project: the earlier release, if its package has sources, and its tests and their data.
PROJECTS = {
    "sqlparse": ("0.4.4", ["tests/*.py", "tests/files/*"]),
    "toolz": ("0.10.0", ["toolz/tests/*.py"]),
    "qs": ("6.11.0", ["test/*.js"]),
    "jsonpath": ("1.0.0", ["test/*.js"]),
    "jsx-ast-utils": ("3.0.0", ["__tests__/src/*.js"]),
    "zod": ("", ["src/v3/tests/*.ts"]),
    "goldmark": ("v1.7.0", ["extension/*_test.go", "extension/_test/*"]),
    "cobra": ("v1.7.0", ["*_test.go"]),
}


@dataclass(frozen=True)
class Subject:
    folder: Path
    command: list[str]
    earlier: Path | None


def fetch(name: str, scratch: Path) -> Subject:
    version = PROJECTS[name][0]
    for project in corpus.chosen([name]):
        command = [sys.executable, "-m", "pytest", "-q"]
        return Subject(project.fetch(), command, replace(project, version=version).fetch())
    for module in go_corpus.chosen([name]):
        earlier = replace(module, version=version).fetch()
        return Subject(module.fetch(), module.test_command(), earlier)
    [package] = javascript_corpus.chosen([name])
    release = javascript_corpus.unpacked(f"{name}@{version}", scratch) if version else None
    return Subject(package.fetch(), package.command, release)
