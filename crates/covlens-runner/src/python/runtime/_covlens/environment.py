"""Hides the runtime's variables from the program, and keeps them for its child processes."""

from __future__ import annotations

import os
from os import environb, fsencode, putenv, unsetenv

from .protocol import NO_TEST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

RUN = b"COVLENS_RUN"
_CONTEXT = b"COVLENS_CONTEXT"
_SHIMS = b"COVLENS_SHIMS"
_PYTHONPATH = b"PYTHONPATH"


class Environment:
    """`os.environ` reads as it would without covlens. The real environment keeps our variables."""

    def __init__(self, home: str) -> None:
        self._home = fsencode(home)
        # Our entry where the user has none. sitecustomize.py says why it is spelled apart.
        self._home_alone = self._home + b"/."
        self._run = environb.pop(RUN)
        self._shims = environb.pop(_SHIMS, b"")
        self.inherited_context = environb.pop(_CONTEXT, NO_TEST.encode()).decode()
        if self._shims and b"PATH" in environb:
            entries = environb[b"PATH"].split(b":")
            environb[b"PATH"] = b":".join([entry for entry in entries if entry != self._shims])

        entries = environb.pop(_PYTHONPATH, b"").split(b":")
        entries = [entry for entry in entries if entry != self._home]
        users_path = b":".join([b"" if entry == self._home_alone else entry for entry in entries])
        if users_path:
            environb[_PYTHONPATH] = users_path

        for name, value in self.additions(environb, self.inherited_context).items():
            putenv(name, value)
        os.putenv = self._putenv
        os.unsetenv = self._unsetenv

    def _python_path(self, users_path: bytes) -> bytes:
        return self._home + b":" + users_path if users_path else self._home_alone

    def _putenv(self, name: Any, value: Any) -> None:
        putenv(name, self._python_path(fsencode(value)) if fsencode(name) == _PYTHONPATH else value)

    def _unsetenv(self, name: Any) -> None:
        if fsencode(name) == _PYTHONPATH:
            putenv(name, self._home_alone)
        else:
            unsetenv(name)

    def additions(self, variables: Mapping[bytes, bytes], context: str) -> dict[bytes, bytes]:
        return {
            RUN: self._run,
            _CONTEXT: context.encode(),
            _SHIMS: self._shims,
            _PYTHONPATH: self._python_path(variables.get(_PYTHONPATH, b"")),
        }

    def add_shims(self, variables: dict[bytes, bytes]) -> None:
        """For a shell, which may replace PYTHONPATH before it starts Python."""
        if self._shims and b"PATH" in variables:
            variables[b"PATH"] = self._shims + b":" + variables[b"PATH"]
