"""Real projects to measure on, fetched from PyPI into the ignored .tools/ folder."""

import os
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
TOOLS = (REPOSITORY / ".tools").resolve()
COVLENS = os.environ.get("COVLENS_BINARY", str(REPOSITORY / "target/release/covlens"))

# Bytecode caches are on, as they are for most users, and no peer loads unless it is asked for.
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith("PYTHON")},
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "PYTHONHASHSEED": "0",
}


@dataclass(frozen=True)
class Project:
    name: str
    version: str

    @property
    def package(self) -> str:
        return self.name.replace("-", "_")

    def fetch(self) -> Path:
        corpus = TOOLS / "corpus"
        folder = corpus / f"{self.package}-{self.version}"
        if not folder.exists():
            download = ["download", "--quiet", "--no-deps", "--no-binary", self.name]
            pinned = f"{self.name}=={self.version}"
            subprocess.run(
                [sys.executable, "-m", "pip", *download, "-d", corpus, pinned], check=True
            )
            with tarfile.open(f"{folder}.tar.gz") as archive:
                archive.extractall(corpus, filter="data")
        return folder


PYTHON_PROJECTS = [
    Project("sqlparse", "0.6.1"),
    Project("toolz", "1.2.0"),
    Project("more-itertools", "11.2.1"),
]


def chosen(names: list[str]) -> list[Project]:
    return [project for project in PYTHON_PROJECTS if not names or project.name in names]
