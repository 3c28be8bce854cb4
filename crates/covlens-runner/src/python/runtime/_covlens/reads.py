"""Notes which files each test reads as data, and which folders it lists."""

from __future__ import annotations

import os
from os import F_OK, O_EXCL, O_TRUNC, O_WRONLY, access, fsdecode, fsencode, getcwd
from sys import _getframe, addaudithook

from .children import is_named_python

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

    from .manifest import Manifest
    from .recorder import Recorder

_STANDARD_LIBRARY = os.__file__.rpartition("/")[0] + "/"
_WRITES_ONLY = O_WRONLY | O_TRUNC | O_EXCL

# These look at code in order to load it or to quote it in a message.
_LOADERS = (
    "<frozen importlib",
    "<frozen runpy",
    "<frozen zipimport",
    "/_pytest/",
    "/importlib/metadata",
    "/importlib_metadata/",
    "/runpy.py",
    "/traceback.py",
    "/unittest/loader.py",
    "warnings.py",
)


def watch(recorder: Recorder, manifest: Manifest, home: str) -> None:
    listen(_Reads(recorder, manifest, home).handlers)


def listen(handlers: dict[str, Callable[..., None]]) -> None:
    """Hands the arguments of each audit event to the handler of its name."""
    handler_for = handlers.get

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        handler = handler_for(event)
        if handler is not None:
            try:
                handler(*arguments)
            except Exception:
                # What a hook raises would abort the program's own call.
                pass

    addaudithook(hear)


class _Reads:
    def __init__(self, recorder: Recorder, manifest: Manifest, home: str) -> None:
        self._recorder = recorder
        self._root = manifest.root
        self._home = home
        self._elsewhere = (
            _STANDARD_LIBRARY,
            manifest.cache,
            manifest.run_folder,
            "/dev/",
            "/proc/",
        )
        self._context = recorder.context
        self._told: set[tuple[str, ...]] = set()
        self.handlers: dict[str, Callable[..., None]] = {
            "open": self._open,
            "os.listdir": self._list,
            "os.scandir": self._list,
            "sqlite3.connect": self._read,
            "ctypes.dlopen": self._read,
            "subprocess.Popen": self._start,
            "os.exec": self._start,
            "os.posix_spawn": self._start,
            "os.system": self._start_shell,
        }

    def _open(self, path: object, _mode: object, flags: int) -> None:
        if not flags & _WRITES_ONLY:
            self._read(path)
        elif flags & (O_TRUNC | O_EXCL):
            self._write_anew(self._of_interest(path))

    def _write_anew(self, path: str) -> None:
        if path.startswith(self._root) and not access(path, F_OK):
            # It may be a snapshot, which the next run compares with.
            self._tell("read", path)
        # What the test reads there from now on is its own work.
        self._is_news("read", path)

    def _read(self, given: object) -> None:
        path = self._of_interest(given)
        if path and (not path.endswith(".py") or self._is_asked_by_project()):
            self._tell("read", path)

    def _list(self, given: object) -> None:
        path = self._of_interest("." if given is None else given)
        if path and self._is_asked_by_project():
            self._tell("read", path)

    def _start(self, program: Any, arguments: Any, *_: object) -> None:
        """Another Python has a runtime of its own, unless a flag keeps that out."""
        first = fsencode(arguments[1]) if len(arguments) > 1 else b""
        is_isolated = first.startswith(b"-") and bool(set(first) & set(b"IES"))
        if is_isolated or not is_named_python(fsencode(program)):
            self._tell("read-unseen")

    def _start_shell(self, _command: object) -> None:
        self._tell("read-unseen")

    def _of_interest(self, given: Any) -> str:
        """The absolute path, or nothing if it cannot be a file of the project."""
        # Any other kind of path would run the program's code once more.
        if not isinstance(given, (str, bytes)) and "pathlib" not in type(given).__module__:
            return ""
        path = fsdecode(given)
        if path.endswith(".pyc") or "/site-packages" in path or path.startswith(self._elsewhere):
            return ""
        return path if path.startswith("/") else f"{getcwd()}/{path}"

    def _is_asked_by_project(self) -> bool:
        frame: FrameType | None = _getframe()
        while frame is not None and frame.f_code.co_filename == __file__:
            frame = frame.f_back
        while frame is not None:
            filename = frame.f_code.co_filename
            if filename.startswith(self._root) and "/site-packages/" not in filename:
                return not filename.startswith(self._home)
            if filename.startswith(self._home) or any([it in filename for it in _LOADERS]):
                return False
            frame = frame.f_back
        return False

    def _tell(self, kind: str, *fields: str) -> None:
        if self._is_news(kind, *fields):
            self._recorder.send(kind, self._context, *fields)

    def _is_news(self, *message: str) -> bool:
        """True once in each context."""
        context = self._recorder.context
        if context != self._context:
            self._context, self._told = context, set()
        was_told = message in self._told
        self._told.add(message)
        return not was_told
