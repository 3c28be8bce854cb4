"""Notices what two trials cannot use at the same time: a fixed path, or a fixed port."""

from __future__ import annotations

from os import F_OK, O_APPEND, O_RDWR, O_WRONLY, access, environ, fsdecode, getcwd

from ..reads import listen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..manifest import Manifest

# What is written there is made to be shared, or is no file.
_HARMLESS = ("/__pycache__", "/.hypothesis", "/.pytest_cache", ":memory:", "mode=memory")


def absolute(given: Any) -> str:
    """Nothing for a descriptor."""
    path = "" if isinstance(given, int) else fsdecode(given)
    return path if not path or path.startswith("/") else f"{getcwd()}/{path}"


def rewrites_a_file(path: object, flags: int) -> bool:
    is_written = flags & (O_WRONLY | O_RDWR) and not flags & O_APPEND
    if not is_written:
        return False
    place = absolute(path)
    has_folder = access(place.rpartition("/")[0] + "/", F_OK)
    # A temporary file without a name is opened by way of its folder.
    return has_folder and not access(place + "/", F_OK)


class Footprints:
    def __init__(self, manifest: Manifest, on_clash: Callable[[], None]) -> None:
        self._on_clash = on_clash
        temporary_root = environ.get("PYTEST_DEBUG_TEMPROOT", manifest.run_folder)
        self._private = [manifest.cache, manifest.run_folder, temporary_root, "/dev/"]
        listen(
            {
                "open": self._open,
                "socket.bind": self._bind,
                "sqlite3.connect": self._use,
                "tempfile.mkdtemp": self._make_private,
                "tempfile.mkstemp": self._make_private,
            }
        )

    def _open(self, path: object, _mode: object, flags: int) -> None:
        if rewrites_a_file(path, flags):
            self._use(path)

    def _bind(self, _socket: object, address: Any) -> None:
        if not isinstance(address, tuple):
            self._use(address)
        elif address[1] != 0:
            self._on_clash()

    def _make_private(self, path: object) -> None:
        self._private.append(absolute(path))

    def _use(self, given: object) -> None:
        path = absolute(given)
        is_private = any([path.startswith(folder) for folder in self._private])
        if path and not is_private and not any([part in path for part in _HARMLESS]):
            self._on_clash()
