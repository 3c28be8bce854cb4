"""What forks would lack, or share with each other, though a fresh process has it to itself."""

from __future__ import annotations

from _stat import S_ISDIR, S_ISFIFO, S_ISREG, S_ISSOCK
from os import F_OK, SEEK_CUR, SEEK_SET, access, fstat, listdir, lseek, lstat
from sys import _current_frames, modules

from .. import protocol
from ..survivors import may_have_children
from .footprints import absolute, rewrites_a_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..manifest import Manifest


class Inheritance:
    def __init__(self, manifest: Manifest) -> None:
        self._ours = (manifest.cache, manifest.run_folder, "/dev/")
        self._given_descriptors: set[int] = set()
        self._given_mappings = 0
        self._is_settled = False
        self._made_paths: set[str] = set()
        self._state_on_disk: set[object] = set()
        self._offsets: dict[int, int] = {}
        self._random_state: object = None
        # For audit events.
        self.handlers: dict[str, Callable[..., None]] = {
            "open": self._hear_of_open,
            "os.mkdir": self._hear_of_folder,
            "sqlite3.connect": self._hear_of_file,
            "tempfile.mkstemp": self._hear_of_file,
        }

    def _hear_of_open(self, path: object, _mode: object, flags: int) -> None:
        if not self._is_settled and rewrites_a_file(path, flags):
            self._hear_of_file(path)

    def _hear_of_folder(self, path: object, *_: object) -> None:
        if not self._is_settled and not access(absolute(path), F_OK):
            self._hear_of_file(path)

    def _hear_of_file(self, given: object) -> None:
        path = "" if self._is_settled else absolute(given)
        is_idle = "__pycache__" in path or path.endswith(".log") or path.startswith(self._ours)
        if path and not is_idle:
            self._made_paths.add(path)

    def take_as_given(self) -> None:
        """What is open now is no obstacle: it is the command's, or our own."""
        self._given_descriptors = set(_descriptors())
        self._given_mappings = _shared_mappings()

    def settle(self) -> None:
        """Before the first fork."""
        self._is_settled = True
        self._state_on_disk = _state_of(self._made_paths)
        for number, mode in _descriptors().items():
            if S_ISREG(mode):
                self._offsets[number] = lseek(number, 0, SEEK_CUR)
        if "random" in modules:
            self._random_state = modules["random"].getstate()

    def obstacle(self) -> str:
        """The reason why forks cannot be trusted, if any."""
        descriptors = _descriptors().items()
        opened = [it for number, it in descriptors if number not in self._given_descriptors]
        obstacles = {
            "a thread": len(_current_frames()) > 1,
            "a child process": may_have_children(),
            "a socket or a pipe": any([S_ISSOCK(mode) or S_ISFIFO(mode) for mode in opened]),
            "shared memory": _shared_mappings() > self._given_mappings,
        }
        names = [name for name, is_there in obstacles.items() if is_there]
        return f"loading the tests leaves {names[0]} behind" if names else ""

    def restore_in_fork(self) -> None:
        for number, offset in self._offsets.items():
            lseek(number, offset, SEEK_SET)
        # A fork seeds it anew, but the program may have chosen a seed.
        if self._random_state is not None:
            modules["random"].setstate(self._random_state)

    def is_intact(self) -> bool:
        """Whether the files that loading the tests made are as they were."""
        return _state_of(self._made_paths) == self._state_on_disk


def _descriptors() -> dict[int, int]:
    """The mode of each open file."""
    modes = {}
    for number in map(int, listdir("/dev/fd")):
        try:
            modes[number] = fstat(number).st_mode
        except OSError:
            # It was the listing's own.
            pass
    return modes


def _shared_mappings() -> int:
    try:
        return protocol.read_file("/proc/self/maps").count(b" rw-s ")
    except OSError:
        return 0


def _state_of(paths: set[str]) -> set[object]:
    state: set[object] = set()
    pending = list(paths)
    while pending:
        path = pending.pop()
        try:
            status = lstat(path)
            if S_ISDIR(status.st_mode):
                state.add(path)
                pending += [f"{path}/{name}" for name in listdir(path)]
            else:
                state.add((path, status.st_size, status.st_mtime_ns))
        except OSError:
            pass
    return state
