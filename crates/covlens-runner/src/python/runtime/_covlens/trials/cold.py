"""A cold trial: the command runs from its start, and one source has another text."""

from __future__ import annotations

from .. import protocol, pytest_plugin
from ..compiler import Compiler
from .pytest_settings import Isolation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

    from ..compiler import Loading
    from ..environment import Environment
    from ..manifest import Manifest
    from ..recorder import Recorder
    from . import Attach


def start(environment: Environment, manifest: Manifest, recorder: Recorder, attach: Attach) -> None:
    hooks = attach(environment, recorder, _EditedCompiler(manifest, recorder))
    pytest_plugin.register(Isolation, "covlens-isolation", recorder, hooks)
    hooks.after_import("tokenize", lambda it: _show_edited_text(it, manifest))


def _edited_path(manifest: Manifest) -> str:
    return manifest.run_folder + "/edited"


class _EditedCompiler(Compiler):
    def _code_of(self, loading: Loading, compile_plainly: Callable[[], object]) -> CodeType:
        self._explained.add(loading.source)
        return loading.compile_instead(protocol.read_file(_edited_path(self.manifest)))


def _show_edited_text(tokenize: Any, manifest: Manifest) -> None:
    """`inspect.getsource` and tracebacks read through this, and an edit may move lines."""
    open_file = tokenize._builtin_open

    def open_edited_instead(filename: Any, *arguments: Any, **keywords: Any) -> Any:
        if isinstance(filename, str) and manifest.find(filename):
            filename = _edited_path(manifest)
        return open_file(filename, *arguments, **keywords)

    tokenize._builtin_open = open_edited_instead
