"""The files through which a warm stage hears the binary, and its processes hear each other."""

from __future__ import annotations

from _io import BufferedReader, FileIO
from os import O_WRONLY, close, getpid, write
from os import open as open_descriptor

from .. import protocol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..manifest import Source
    from .plan import Mutant

_NO_PROCESS = 0


class Order:
    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = rows
        *tests, (self.kind, *number) = rows
        self.is_survey = self.kind == "survey"
        self.number = int(number[0]) if number else None
        self.test_ids = [protocol.unescape(fields[1]) for fields in tests]
        self.step_limits = [int(fields[3]) for fields in tests]


class Exchange:
    def __init__(self, run_folder: str) -> None:
        self._orders = run_folder + "/orders"
        self._answers = run_folder + "/answers"
        # It is there once a process takes orders, and tells child processes the current one.
        self._current = run_folder + "/current"
        # Each line has a process and a source that it has loaded with no way to switch it.
        self._unswitched = run_folder + "/unswitched"
        self._infected = run_folder + "/infected"
        self._is_claimed = False

    def current_order(self) -> list[str] | None:
        """Its kind, and the number and path of its mutant. None while no process takes orders."""
        try:
            order = protocol.read_file(self._current).decode().split(" ", 2)
        except FileNotFoundError:
            return None
        self._is_claimed = True
        return order

    def claim(self) -> bool:
        """True for one process only."""
        try:
            protocol.write_file(self._current, "x", b"")
        except FileExistsError:
            return False
        self._is_claimed = True
        return True

    def announce(self, order: Order, mutant: Mutant | None) -> None:
        text = f"{order.kind} {mutant.number} {mutant.source.path}" if mutant else order.kind
        protocol.write_file(self._current, "w", text.encode())

    def note_loading(self, source: Source) -> None:
        """It counts as unswitched unless this is the process that goes on to take orders."""
        if not self._is_claimed:
            _append(self._unswitched, getpid(), source.path)

    def note_unswitched(self, path: str) -> None:
        _append(self._unswitched, _NO_PROCESS, path)

    def unswitched_paths(self) -> set[str]:
        rows = _rows_of(self._unswitched)
        return {protocol.unescape(path) for process, path in rows if int(process) != getpid()}

    def note_infection_in_child(self, mutant: Mutant) -> None:
        _append(self._infected, mutant.number)

    def infections_in_children(self) -> set[int]:
        return {int(number) for (number,) in _rows_of(self._infected)}

    def next_order(self) -> Order:
        # Nothing follows an order before it is answered, so the buffer loses nothing.
        with BufferedReader(FileIO(self._orders)) as orders:
            rows: list[list[str]] = []
            while not rows or rows[-1][0] == "test":
                rows.append(orders.readline().decode().removesuffix("\n").split("\t"))
        return Order(rows)

    def answer(self, *fields: object) -> None:
        unsent = protocol.line(*fields).encode("utf-8", "backslashreplace")
        # The pipe is opened anew each time, since programs close descriptors that are not theirs.
        pipe = open_descriptor(self._answers, O_WRONLY)
        while unsent:
            unsent = unsent[write(pipe, unsent) :]
        close(pipe)

    def answer_numbers(self, kind: str, numbers: Iterable[int]) -> None:
        self.answer(kind, " ".join(map(str, numbers)))


def _append(path: str, *fields: object) -> None:
    try:
        protocol.write_file(path, "a", protocol.line(*fields).encode())
    except FileNotFoundError:
        # The run is over.
        pass


def _rows_of(path: str) -> list[list[str]]:
    try:
        lines = protocol.read_file(path).decode().split("\n")[:-1]
    except FileNotFoundError:
        return []
    return [line.split("\t") for line in set(lines)]
