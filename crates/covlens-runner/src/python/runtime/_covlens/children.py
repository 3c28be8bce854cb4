"""Hides the runtime's variables from the program, and hands them on to its child processes."""

from __future__ import annotations

import os
from _io import FileIO
from os import environb, fsdecode, fsencode, putenv, unsetenv

from .protocol import NO_TEST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

    from .imports import ImportHooks
    from .manifest import Manifest, Source
    from .recorder import Recorder

_RUN = b"COVLENS_RUN"
_CONTEXT = b"COVLENS_CONTEXT"
_SHIMS = b"COVLENS_SHIMS"
_PYTHONPATH = b"PYTHONPATH"


def _without(entry: bytes, search_path: bytes) -> bytes:
    return b":".join([other for other in search_path.split(b":") if other != entry])


class Environment:
    """`os.environ` reads as it would without covlens. The real environment keeps our variables."""

    def __init__(self, home: str) -> None:
        self._home = fsencode(home)
        self._run = environb.pop(_RUN)
        self.inherited_context = environb.pop(_CONTEXT, NO_TEST.encode()).decode()
        shims = environb.pop(_SHIMS, None)
        if shims and b"PATH" in environb:
            environb[b"PATH"] = _without(shims, environb[b"PATH"])
        users_path = _without(self._home, environb.get(_PYTHONPATH, b""))
        if users_path:
            environb[_PYTHONPATH] = users_path
        else:
            environb.pop(_PYTHONPATH, None)

        for name, value in self.additions(environb, self.inherited_context).items():
            putenv(name, value)
        os.putenv = self._putenv
        os.unsetenv = self._unsetenv

    def _python_path(self, users_path: bytes) -> bytes:
        return self._home + b":" + users_path if users_path else self._home

    def _putenv(self, name: Any, value: Any) -> None:
        putenv(name, self._python_path(fsencode(value)) if fsencode(name) == _PYTHONPATH else value)

    def _unsetenv(self, name: Any) -> None:
        if fsencode(name) == _PYTHONPATH:
            putenv(name, self._home)
        else:
            unsetenv(name)

    def additions(self, variables: Mapping[bytes, bytes], context: str) -> dict[bytes, bytes]:
        return {
            _RUN: self._run,
            _CONTEXT: context.encode(),
            _PYTHONPATH: self._python_path(variables.get(_PYTHONPATH, b"")),
        }


def follow(
    environment: Environment, recorder: Recorder, manifest: Manifest, hooks: ImportHooks
) -> None:
    """Wraps the calls that start a program with an environment of the caller's making."""

    def extend(arguments: Sequence[Any], variables: dict[bytes, bytes]) -> dict[bytes, bytes]:
        inherited = sum([name in variables for name in environb])
        is_copy = inherited * 2 > len(environb)
        # Any other program that is given a clean environment must find it clean.
        if _RUN not in variables and (is_copy or _is_python(arguments)):
            variables.update(environment.additions(variables, recorder.context))
        return variables

    def check_reach(arguments: Sequence[Any]) -> None:
        source = _run_in_isolation(arguments, manifest)
        if source:
            reason = "ran in a child started with -I, -E or -S, where nothing can be measured"
            recorder.send("unobserved", source.path, 1, reason)

    def wrap_spawn(spawn: Callable[..., Any]) -> Callable[..., Any]:
        def spawn_with_runtime(path: Any, argv: Any, env: Any, **options: Any) -> Any:
            check_reach(argv)
            if env is not None:
                env = extend(argv, {fsencode(name): fsencode(env[name]) for name in env})
            return spawn(path, argv, env, **options)

        return spawn_with_runtime

    def wrap_fork_exec(fork_exec: Callable[..., int]) -> Callable[..., int]:
        def fork_exec_with_runtime(*parameters: Any) -> int:
            argv, entries = parameters[0], parameters[5]
            check_reach(argv)
            if entries is not None:
                variables = extend(argv, dict([entry.split(b"=", 1) for entry in entries]))
                entries = [name + b"=" + value for name, value in variables.items()]
            return fork_exec(*parameters[:5], entries, *parameters[6:])

        return fork_exec_with_runtime

    def follow_subprocess(subprocess: Any) -> None:
        if hasattr(subprocess, "_fork_exec"):
            subprocess._fork_exec = wrap_fork_exec(subprocess._fork_exec)
        else:
            native = subprocess._posixsubprocess
            native.fork_exec = wrap_fork_exec(native.fork_exec)

    def follow_fork_server(spawn: Any) -> None:
        """A fork server's children would otherwise count for the test that started the server."""
        get_preparation_data, prepare = spawn.get_preparation_data, spawn.prepare

        def get_data_with_context(name: str) -> dict[str, Any]:
            return {**get_preparation_data(name), "covlens_context": recorder.context}

        def enter_then_prepare(data: dict[str, Any]) -> None:
            context = data.get("covlens_context", recorder.context)
            if context != recorder.context:
                recorder.enter(context)
            prepare(data)

        spawn.get_preparation_data, spawn.prepare = get_data_with_context, enter_then_prepare

    for name in ("execve", "posix_spawn", "posix_spawnp"):
        original = getattr(os, name)
        setattr(os, name, wrap_spawn(original))
        if original in os.supports_fd:
            os.supports_fd.add(getattr(os, name))
    hooks.after_import("subprocess", follow_subprocess)
    hooks.after_import("multiprocessing.spawn", follow_fork_server)


def _is_named_python(program: bytes) -> bool:
    return program.rpartition(b"/")[2].startswith(b"python")


def _is_python(arguments: Sequence[Any]) -> bool:
    program = fsencode(arguments[0]) if arguments else b""
    if _is_named_python(program):
        return True
    try:
        with FileIO(program) as file:
            first_line = file.read(256).partition(b"\n")[0]
    except (OSError, ValueError):
        return False
    return first_line.startswith(b"#!") and b"python" in first_line


def _run_in_isolation(arguments: Sequence[Any], manifest: Manifest) -> Source | None:
    """The source that a Python command runs with a flag that keeps the runtime out."""
    if not arguments or not _is_named_python(fsencode(arguments[0])):
        return None
    flags = ""
    for argument in map(fsdecode, arguments[1:]):
        if argument.startswith("-"):
            flags += argument[1:] if argument[1:].isalpha() else ""
        elif not set(flags) & set("IES"):
            return None
        elif flags.endswith("m"):
            stem = argument.replace(".", "/")
            candidates = map(manifest.importable_as, (stem + ".py", stem + "/__main__.py"))
            return next(filter(None, candidates), None)
        else:
            return manifest.find(argument)
    return None
