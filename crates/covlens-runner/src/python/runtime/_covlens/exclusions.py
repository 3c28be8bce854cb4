"""Keeps fuzzing, and tests that start the project's tests again, out of a run that asks."""

from __future__ import annotations

from os import environ, fsdecode
from os.path import realpath
from sys import addaudithook, modules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .recorder import Recorder

_RUNNERS = ("pytest", "py.test", "unittest", "tox", "nox", "mutmut", "covlens")
# What may stand before the runner's name, as in `uv run python -m pytest`.
_LAUNCHERS = ("env", "uv", "poetry", "run", "coverage")
_ONLY_ASKING = ("--version", "--help", "-h", "--collect-only", "--co")


def install(recorder: Recorder, root: str) -> None:
    if environ.get("COVLENS_SKIP_NESTED_AND_FUZZING") != "1":
        return

    def skip_if_nested(command: Sequence[Any], folder: Any) -> None:
        if recorder.test is None or not _starts_tests(command):
            return
        # Tests of another project, in a temporary folder, are this test's own business.
        if (realpath(fsdecode(folder or ".")) + "/").startswith(root):
            raise __import__("unittest").SkipTest("covlens: it starts a nested run")

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        """What this raises takes the place of the call that it hears of."""
        if event == "subprocess.Popen":
            skip_if_nested(arguments[1], arguments[2])
        elif event == "os.system":
            skip_if_nested(["sh", "-c", arguments[0]], None)
        elif event == "import" and arguments[0] == "hypothesis.core":
            # pytest loads this package itself, past our import hooks. By now it has its settings.
            _keep_to_explicit_examples(modules.get("hypothesis"))

    addaudithook(hear)


def _starts_tests(command: Sequence[Any]) -> bool:
    words = [fsdecode(argument) for argument in command]
    if words[1:2] == ["-c"] and words[0].endswith("sh"):
        words = " ".join(words[2:]).split()
    if any([word in _ONLY_ASKING for word in words]):
        return False
    for word in words:
        name = word.rpartition("/")[2].strip("'\"")
        if not (name in _LAUNCHERS or name.startswith(("python", "-")) or "=" in word):
            return name in _RUNNERS
    return False


def _keep_to_explicit_examples(hypothesis: Any) -> None:
    """A profile would not do: the project may load its own, and a test may name its phases."""
    if not (hasattr(hypothesis, "settings") and hasattr(hypothesis, "Phase")):
        return
    phases = property(lambda _settings: (hypothesis.Phase.explicit,), lambda _settings, _new: None)
    # The class forbids plain assignment.
    type.__setattr__(hypothesis.settings, "phases", phases)
