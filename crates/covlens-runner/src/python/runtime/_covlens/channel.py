"""This process's files in the run's folder: its log, and the memory that probes store into."""

from __future__ import annotations

from _io import FileIO
from mmap import mmap
from os import getpid
from time import monotonic_ns

from . import protocol

# The first bytes of the hits are no slots. Byte 0 is set when the log could not be written.
FIRST_SLOT = 8

_HELLO = protocol.line("covlens", protocol.VERSION, "python")


def report_idle(run_folder: str) -> None:
    """Says that the runtime got into this process, though no source was loaded."""
    try:
        protocol.write_file(run_folder + "/idle.log", "a", _HELLO.encode())
    except OSError:
        pass


class Channel:
    def __init__(self, run_folder: str, probe_count: int, with_counts: bool) -> None:
        self.name = f"{getpid()}-{monotonic_ns()}"
        self._stem = f"{run_folder}/{self.name}"
        slot_count = FIRST_SLOT + probe_count
        self.hits = self._shared_memory(".hits", slot_count)
        self.counts = None
        if with_counts:
            self.counts = memoryview(self._shared_memory(".counts", slot_count * 8)).cast("Q")
        self.send(_HELLO)

    def _shared_memory(self, suffix: str, size: int) -> mmap | bytearray:
        """File-backed, so that what is stored survives any way of dying."""
        try:
            # Writing the zeros claims disk space now. A store to a hole on a full disk is fatal.
            protocol.write_file(self._stem + suffix, "x", bytes(size))
            with FileIO(self._stem + suffix, "r+") as file:
                return mmap(file.fileno(), size)
        except OSError:
            return bytearray(size)

    def send(self, lines: str) -> None:
        # The log is opened anew each time, since programs close descriptors that are not theirs.
        try:
            protocol.write_file(self._stem + ".log", "a", lines.encode("utf-8", "backslashreplace"))
        except OSError:
            self.hits[0] = 1
