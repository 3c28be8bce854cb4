"""The packages that real faults are made from, each with earlier releases."""

import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import corpus
import go_corpus
import javascript_corpus


@dataclass(frozen=True)
class Package:
    project: corpus.Project | javascript_corpus.Project | go_corpus.Module
    earlier_versions: list[str]
    # The weights of the default locator are fitted to these packages, and to no others.
    is_for_tuning: bool = False

    @property
    def name(self) -> str:
        return self.project.name

    @property
    def command(self) -> list[str]:
        if isinstance(self.project, go_corpus.Module):
            return self.project.test_command()
        if isinstance(self.project, javascript_corpus.Project):
            return self.project.command
        # Tests with a time limit fail on a busy machine.
        return [sys.executable, "-m", "pytest", "-q", "-k", "not under_1s"]

    def earlier_releases(self, scratch: Path) -> list[Path]:
        if isinstance(self.project, javascript_corpus.Project):
            names = [f"{self.name}@{version}" for version in self.earlier_versions]
            unpack = javascript_corpus.unpacked
            return [unpack(name, Path(tempfile.mkdtemp(dir=scratch))) for name in names]
        return [replace(self.project, version=it).fetch() for it in self.earlier_versions]


def under_tape(name: str, version: str, *test_packages: str) -> javascript_corpus.Project:
    return javascript_corpus.Project(
        name, version, "tape", ["test/*.js"], ["tape@5", *test_packages]
    )


[SQLPARSE, TOOLZ] = corpus.chosen(["sqlparse", "toolz"])
[QS] = javascript_corpus.chosen(["qs"])

PACKAGES = [
    Package(SQLPARSE, ["0.4.4", "0.3.0"], is_for_tuning=True),
    Package(corpus.Project("tabulate", "0.9.0"), ["0.8.9", "0.8.3"], is_for_tuning=True),
    Package(corpus.Project("pathspec", "0.12.1"), ["0.10.1", "0.8.1"], is_for_tuning=True),
    Package(under_tape("minimist", "1.2.8"), ["1.2.0", "0.1.0"], is_for_tuning=True),
    Package(
        go_corpus.Module("semver", "github.com/Masterminds/semver/v3", "v3.4.0"),
        ["v3.1.1", "v3.0.1"],
        is_for_tuning=True,
    ),
    Package(TOOLZ, ["0.10.0"]),
    Package(corpus.Project("mistune", "3.1.3"), ["3.0.1"]),
    Package(corpus.Project("parse", "1.20.2"), ["1.19.0", "1.12.0"]),
    Package(corpus.Project("voluptuous", "0.15.2"), ["0.13.1", "0.11.7"]),
    Package(corpus.Project("schema", "0.7.7"), ["0.7.2", "0.6.8"]),
    Package(under_tape("shell-quote", "1.8.3"), ["1.8.0", "1.7.2"]),
    Package(go_corpus.Module("pflag", "github.com/spf13/pflag", "v1.0.10"), ["v1.0.5"]),
    Package(QS, ["6.13.0", "6.11.0", "6.7.0"]),
    Package(go_corpus.Module("mux", "github.com/gorilla/mux", "v1.8.1"), ["v1.7.0"]),
]


def chosen(names: list[str]) -> list[Package]:
    return [package for package in PACKAGES if not names or package.name in names]
