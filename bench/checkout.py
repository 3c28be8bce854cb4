"""A recorded copy of a project, in which edits are tried and taken back."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from corpus import COVLENS, ENVIRONMENT
from edits import Edit
from measure import measure

LEFTOVERS = (
    ".covlens",
    ".testmondata*",
    ".coverage",
    "coverage",
    ".nyc_output",
    "__pycache__",
    "target",
)


def commit_all(folder: Path) -> None:
    author = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    measure(["git", "init", "--initial-branch=main"], folder)
    (folder / ".git/info/exclude").write_text("node_modules\n__pycache__\n.testmondata*\n/target\n")
    measure(["git", "add", "--all"], folder)
    measure(["git", *author, "commit", "--message=start"], folder)


class Checkout:
    def __init__(self, original: Path, folder: Path, record: list[str], state: str) -> None:
        """`record` runs all tests, and keeps what it learns in the files that match `state`."""
        shutil.copytree(original, folder, symlinks=True, ignore=self._leftovers_in(original))
        commit_all(folder)
        self.folder = folder
        self.record = record
        self.first_cost = measure(record, folder)
        self._state_pattern = state
        self._state = {path: path.read_bytes() for path in folder.glob(state)}

    @staticmethod
    def _leftovers_in(original: Path) -> Any:
        ignore = shutil.ignore_patterns(*LEFTOVERS)
        return lambda folder, names: ignore(folder, names) if folder == str(original) else []

    def ask(self, *arguments: str) -> Any:
        command = [COVLENS, *arguments, "--format", "json"]
        answer = subprocess.run(
            command, cwd=self.folder, env=ENVIRONMENT, capture_output=True, check=True
        )
        return json.loads(answer.stdout)

    @contextmanager
    def edited(self, edit: Edit) -> Iterator[None]:
        path = self.folder / edit.path
        before = path.read_bytes()
        self._write(path, edit.text)
        try:
            yield
        finally:
            self._write(path, before)
            for leftover in self.folder.glob(self._state_pattern):
                leftover.unlink()
            for state_path, content in self._state.items():
                state_path.write_bytes(content)

    @staticmethod
    def _write(path: Path, text: bytes) -> None:
        path.write_bytes(text)
        # Python would take an edit of the same size within one second for no edit.
        for compiled in path.parent.glob(f"__pycache__/{path.stem}.*"):
            compiled.unlink()
