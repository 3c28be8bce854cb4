"""Serves code with probes to the import system, and acts when chosen modules have loaded."""

from __future__ import annotations

import sys
from _frozen_importlib import FrozenImporter
from _frozen_importlib_external import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

    from .compiler import Compiler


_STANDARD_METHODS = {
    name: getattr(SourceFileLoader, name) for name in ("get_data", "source_to_code")
}


def _is_standard(loader: object) -> bool:
    for name, standard in _STANDARD_METHODS.items():
        if getattr(getattr(loader, name), "__func__", None) is not standard:
            return False
    return True


class Intercept:
    """Takes the place of a method, and chooses what to call each time that it is looked up.

    Unlike a wrapper, it leaves no frame on the stack while the original runs.
    """

    def __init__(self, owner: type, name: str, choose: Callable[[Any, Any], Any]) -> None:
        self._original = getattr(owner, name)
        self._choose = choose
        setattr(owner, name, self)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        if instance is None:
            return self._original
        return self._choose(instance, self._original.__get__(instance, owner))


class ImportHooks:
    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler
        self._actions: dict[str, list[Callable[[Any], None]]] = {}
        Intercept(SourceFileLoader, "get_code", self._choose_get_code)
        Intercept(SourceFileLoader, "exec_module", self._choose_exec_module)
        self._watch_frozen_modules()
        self.after_import("runpy", self._serve_run_path)

    def after_import(self, name: str, action: Callable[[Any], None]) -> None:
        self._actions.setdefault(name, []).append(action)
        if name in sys.modules:
            action(sys.modules[name])

    def _choose_get_code(self, loader: Any, get_code: Callable[[str], Any]) -> Any:
        if not _is_standard(loader):
            # This loader changes the code itself, and the program may depend on that.
            source = self._compiler.manifest.find(str(loader.path))
            if source:
                self._compiler.explain(source, f"{type(loader).__name__} loaded it as it is")
            return get_code
        code = self._compiler.code_for(str(loader.path), lambda: get_code(loader.name))
        if code is None:
            return get_code
        return lambda fullname: code if fullname in (loader.name, None) else get_code(fullname)

    def _choose_exec_module(self, loader: Any, exec_module: Callable[[ModuleType], None]) -> Any:
        actions = self._actions.get(getattr(loader, "name", ""))
        if actions is None:
            return exec_module

        def exec_then_act(module: ModuleType) -> None:
            exec_module(module)
            for action in actions:
                action(module)

        return exec_then_act

    def _watch_frozen_modules(self) -> None:
        exec_module = FrozenImporter.exec_module

        def exec_then_act(module: ModuleType) -> None:
            exec_module(module)
            for action in self._actions.get(module.__name__, ()):
                action(module)

        FrozenImporter.exec_module = staticmethod(exec_then_act)  # type: ignore[method-assign]

    def _serve_run_path(self, runpy: Any) -> None:
        """`runpy.run_path`, which multiprocessing uses too, compiles a file without a loader."""

        def compile_file(text: bytes, filename: str, mode: str) -> Any:
            def plainly() -> Any:
                return compile(text, filename, mode, dont_inherit=True)

            return self._compiler.code_for(str(filename), plainly) or plainly()

        runpy.compile = compile_file
