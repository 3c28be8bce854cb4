"""Real JavaScript projects to measure on, fetched from npm into the ignored .tools/ folder."""

import json
import shutil
import subprocess
import tarfile
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from corpus import REPOSITORY, TOOLS

JAVASCRIPT_TOOLS = TOOLS / "javascript"

ZOD_SETTINGS = """\
import { fileURLToPath } from "node:url";

export default {
  resolve: { alias: { "zod/v3": fileURLToPath(new URL("src/v3/index.ts", import.meta.url)) } },
  test: { include: ["src/v3/tests/*.test.ts"], isolate: false, coverage: { include: ["src/v3"] } },
};
"""


@dataclass(frozen=True)
class Project:
    name: str
    version: str
    runner: str
    arguments: list[str]
    test_packages: list[str]
    added_files: dict[str, str] = field(default_factory=dict)

    @property
    def command(self) -> list[str]:
        return [f"node_modules/.bin/{self.runner}", *self.arguments]

    def fetch(self) -> Path:
        folder = JAVASCRIPT_TOOLS / "corpus" / f"{self.name}-{self.version}"
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as draft:
                shutil.move(self._set_up_in(Path(draft)), folder)
        return folder

    def _set_up_in(self, draft: Path) -> Path:
        folder = unpacked(f"{self.name}@{self.version}", draft)
        # The package's own scripts and tools lint and publish, which its tests do not need.
        settings = json.loads((folder / "package.json").read_text())
        settings["devDependencies"] = {}
        settings["scripts"] = {"test": subprocess.list2cmdline(self.command)}
        (folder / "package.json").write_text(json.dumps(settings, indent=2))
        for name, text in self.added_files.items():
            (folder / name).write_text(text)
        npm(folder, "install", "--save-dev", "--ignore-scripts", "--no-audit", *self.test_packages)
        return folder


def npm(folder: Path, *arguments: str) -> None:
    subprocess.run(
        ["npm", "--loglevel=error", *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL
    )


def unpacked(package: str, folder: Path) -> Path:
    """A package's own files, below an empty folder."""
    npm(folder, "pack", package)
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        archive.extractall(folder, filter="data")
    return folder / "package"


def installed(name: str) -> Path:
    """The node_modules of one of the sets in scripts/packages/."""
    subprocess.run([REPOSITORY / "scripts/install-javascript", name], check=True)
    return JAVASCRIPT_TOOLS / name / "node_modules"


def peer(program: str) -> str:
    return str(installed("peers") / ".bin" / program)


PROJECTS = [
    Project(
        "qs",
        "6.17.2",
        "tape",
        ["test/**/*.js"],
        [
            "tape@5",
            "es-value-fixtures@1",
            "for-each@0.3",
            "has-bigints@1",
            "has-override-mistake@1",
            "has-property-descriptors@1",
            "has-proto@1",
            "has-symbols@1",
            "iconv-lite@0.5",
            "mock-property@1",
            "object-inspect@1",
            "safer-buffer@2",
        ],
    ),
    Project("jsonpath", "1.1.1", "mocha", ["-u", "tdd", "test"], ["mocha@10", "jison@0.4.13"]),
    Project(
        "jsx-ast-utils",
        "3.3.5",
        "jest",
        ["-i", "__tests__/src"],
        [
            "jest@29",
            "@babel/core@7",
            "@babel/preset-env@7",
            "@babel/parser@7",
            "babylon@6",
            "flow-parser@0.126.1",
            "object.entries@1",
            "object.fromentries@2",
        ],
        {".babelrc": '{"presets": ["@babel/preset-env"]}'},
    ),
    Project(
        "zod",
        "3.25.76",
        "vitest",
        ["run"],
        ["vitest@3", "@vitest/coverage-v8@3", "@vitest/coverage-istanbul@3"],
        {"vitest.config.mjs": ZOD_SETTINGS},
    ),
]


def chosen(names: list[str]) -> list[Project]:
    return [project for project in PROJECTS if not names or project.name in names]
