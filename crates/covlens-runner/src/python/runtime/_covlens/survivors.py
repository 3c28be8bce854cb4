"""Finds the Python processes that a test started and left running, as a pool or a server."""

from __future__ import annotations

import os
from _io import FileIO
from os import P_ALL, WEXITED, WNOHANG, WNOWAIT, kill, listdir

from .protocol import line

_waitid = getattr(os, "waitid", None)
# A log names its first context right after its greeting.
_HEAD_BYTES = 256


class Survivors:
    def __init__(self, run_folder: str) -> None:
        self._run_folder = run_folder
        self._seen: set[str] = set()

    def has_any_of(self, context: str) -> bool:
        if not may_have_children():
            return False
        try:
            new_names = set(listdir(self._run_folder)) - self._seen
        except OSError:
            return False
        self._seen |= new_names
        return any([self._is_running_in(context, name) for name in new_names])

    def _is_running_in(self, context: str, name: str) -> bool:
        if not name.endswith(".log") or context.startswith(name[: -len(".log")]):
            return False
        try:
            kill(int(name.partition("-")[0]), 0)
            with FileIO(f"{self._run_folder}/{name}") as log:
                return line("enter", context).encode() in log.read(_HEAD_BYTES)
        except (OSError, ValueError):
            return False


def may_have_children() -> bool:
    try:
        # This leaves a child that has ended for its owner to wait for.
        if _waitid is not None:
            _waitid(P_ALL, 0, WEXITED | WNOHANG | WNOWAIT)
    except ChildProcessError:
        return False
    return True
