"""Real Go projects to measure on, fetched as modules into the ignored .tools/ folder."""

import json
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from corpus import TOOLS


@dataclass(frozen=True)
class Module:
    name: str
    path: str
    version: str
    # Tests that cannot pass for the superuser.
    unfit_tests: str = ""

    def test_command(self, *flags: str) -> list[str]:
        skip = [f"-skip={self.unfit_tests}"] if self.unfit_tests else []
        return ["go", "test", "-count=1", *skip, *flags, "./..."]

    def fetch(self) -> Path:
        folder = TOOLS / "go-corpus" / f"{self.name}-{self.version}"
        if not folder.exists():
            download = ["mod", "download", "-json", f"{self.path}@{self.version}"]
            cached = json.loads(go(download, Path(tempfile.gettempdir())))["Dir"]
            shutil.copytree(cached, folder, copy_function=shutil.copyfile)
            for path in (folder, *folder.rglob("*/")):
                path.chmod(0o755)
            go(["mod", "download"], folder)
        return folder


MODULES = [
    Module("goldmark", "github.com/yuin/goldmark", "v1.8.7"),
    Module("gjson", "github.com/tidwall/gjson", "v1.21.0"),
    Module("cobra", "github.com/spf13/cobra", "v1.10.2", "TestFailGenFishCompletionFile"),
    Module("chi", "github.com/go-chi/chi/v5", "v5.5.0"),
]


def go(arguments: list[str], folder: Path) -> str:
    return subprocess.check_output(["go", *arguments], cwd=folder, text=True)


def chosen(names: list[str]) -> list[Module]:
    return [module for module in MODULES if not names or module.name in names]
