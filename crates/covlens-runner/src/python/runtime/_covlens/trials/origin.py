"""A process that stays where the runner has started up, and has loaded nothing of the project.

A mutant that makes a difference while the tests are being loaded is tried in a fork of that one.
"""

from __future__ import annotations

from _io import BufferedReader, BufferedWriter, FileIO
from gc import freeze
from marshal import dump, load
from os import _exit, fork, pipe, waitpid, waitstatus_to_exitcode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def status_of(process: int) -> int:
    return waitstatus_to_exitcode(waitpid(process, 0)[1])


class _Link:
    """Carries plain values in one direction between two processes."""

    def __init__(self) -> None:
        reading, writing = pipe()
        self.reader = BufferedReader(FileIO(reading, "r"))
        self.writer = BufferedWriter(FileIO(writing, "w"))

    def send(self, value: Any) -> None:
        dump(value, self.writer)
        self.writer.flush()

    def close(self) -> None:
        self.reader.close()
        self.writer.close()


class Origin:
    def __init__(self) -> None:
        self._requests, self._statuses = _Link(), _Link()

    def stay_behind(self) -> Any:
        """Returns None in the fork that goes on to serve, and each request in a fork of its own."""
        freeze()
        server = fork()
        if server == 0:
            return None
        self._requests.writer.close()
        while True:
            try:
                request = load(self._requests.reader)
            except EOFError:
                _exit(status_of(server) % 256)
            process = fork()
            if process == 0:
                self.close()
                return request
            self._statuses.send(status_of(process))

    def fork_with(self, request: object) -> int:
        """Returns the exit status of that fork."""
        self._requests.send(request)
        return int(load(self._statuses.reader))

    def close(self) -> None:
        self._requests.close()
        self._statuses.close()
