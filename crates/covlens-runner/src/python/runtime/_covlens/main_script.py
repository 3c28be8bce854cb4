"""Runs `python script.py` with probes, on a stack that holds no frame of ours.

No import hook sees the main script. But CPython first offers its path to sys.path_hooks, and if
one accepts, it calls `runpy._run_module_as_main("__main__", False)` instead of running the file.
So a hook accepts, and a stand-in for `runpy` hands over the script's own code to be called.
"""

from __future__ import annotations

import sys
from _collections import defaultdict
from _frozen_importlib_external import SourceFileLoader
from _functools import partial
from os.path import dirname, realpath

from . import protocol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any

    from .compiler import Compiler

_FUNCTION: Any = type(lambda: None)
_CO_VARARGS = 0x04
_ARGUMENTS = ".arguments"


def install(compiler: Compiler) -> None:
    script = sys.argv[0] if getattr(sys, "argv", None) else ""
    if script.startswith("-") or compiler.manifest.find(script) is None:
        return

    def accept_script(path: str) -> Any:
        if sys._getframe().f_back is not None:
            raise ImportError(path)

        def plainly() -> None:
            compile(protocol.read_file(path), path, "exec", dont_inherit=True)

        code = compiler.code_for(path, plainly)
        sys.path_hooks.remove(accept_script)
        if code is None:
            return None
        sys.modules["runpy"] = _StandInRunpy(code)  # type: ignore[assignment]
        return code

    sys.path_hooks.insert(0, accept_script)


class _StandInRunpy:
    __spec__ = None

    def __init__(self, code: CodeType) -> None:
        self._code = code
        self._real = sys.modules.get("runpy")

    @property
    def _run_module_as_main(self) -> Callable[..., object]:
        """Leaves the interpreter as it would be just before running the script itself."""
        del sys.modules["runpy"]
        if self._real is not None:
            sys.modules["runpy"] = self._real
        path = self._code.co_filename
        sys.path_importer_cache[path] = None
        del sys.path[0]
        if not getattr(sys.flags, "safe_path", False):
            sys.path.insert(0, dirname(realpath(path)))
        namespace = vars(sys.modules["__main__"])
        namespace["__file__"] = path
        namespace["__cached__"] = None
        namespace["__loader__"] = SourceFileLoader("__main__", path)
        if sys.hexversion < 0x030C0000:
            return _as_function(self._code, namespace)
        # `format` ignores spare arguments, and looking up a missing key calls the factory.
        script = defaultdict(partial(exec, self._code, namespace))
        # From 3.14, nothing else keeps this object alive while the script runs.
        run: Callable[..., object] = partial("{0[main]}".format, script, self)
        return run

    def __del__(self) -> None:
        """CPython lets go of this object between the script's end and printing its traceback."""
        for stream in (sys.stderr, sys.stdout):
            try:
                stream.flush()
            except Exception:
                # CPython, too, keeps quiet about this until it flushes again at exit.
                continue


def _as_function(code: CodeType, namespace: dict[str, Any]) -> Callable[..., object]:
    """Before 3.12, calls in C use up the recursion limit too.

    So the code itself takes *arguments, and a trace function unbinds them before its first line.
    """
    outer_trace = sys.gettrace()

    def unbind_arguments(frame: FrameType, event: Any, argument: object) -> Any:
        del frame.f_locals[_ARGUMENTS]
        sys.settrace(outer_trace)
        return outer_trace and outer_trace(frame, event, argument)

    flags = code.co_flags | _CO_VARARGS
    code = code.replace(co_flags=flags, co_varnames=(_ARGUMENTS,), co_nlocals=1)
    function: Callable[..., object] = _FUNCTION(code, namespace)
    sys.settrace(unbind_arguments)
    return function
