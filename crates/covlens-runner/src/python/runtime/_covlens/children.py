"""Takes the runtime, and the running test's context, into child processes."""

from __future__ import annotations

import os
from _io import FileIO
from os import environb, fsdecode, fsencode

from .environment import RUN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from .environment import Environment
    from .imports import ImportHooks
    from .manifest import Manifest, Source
    from .recorder import Recorder

    Variables = dict[bytes, bytes]

_SHELLS = (b"sh", b"bash", b"dash", b"zsh")


def follow(
    environment: Environment, recorder: Recorder, manifest: Manifest, hooks: ImportHooks
) -> None:
    """Wraps the calls that start a program with an environment of the caller's making."""

    def extend(programs: Sequence[Any], argv: Sequence[Any], variables: Variables) -> Variables:
        if RUN in variables:
            return variables
        is_copy = sum([name in variables for name in environb]) * 2 > len(environb)
        starts_python = _is_shell_starting_python(argv)
        # Any other program that is given a clean environment must find it clean.
        if is_copy or starts_python or _is_python(programs):
            variables.update(environment.additions(variables, recorder.context))
        if starts_python:
            environment.add_shims(variables)
        return variables

    def check_reach(arguments: Sequence[Any]) -> None:
        source = _run_in_isolation(arguments, manifest)
        if source:
            reason = "ran in a child started with -I, -E or -S, where nothing can be measured"
            recorder.send("unobserved", source.path, 1, reason)

    def wrap_spawn(spawn: Callable[..., Any]) -> Callable[..., Any]:
        def spawn_with_runtime(path: Any, argv: Any, env: Any, **options: Any) -> Any:
            check_reach(argv)
            if env is None and _is_shell_starting_python(argv):
                env = environb
            if env is not None:
                env = extend([path], argv, {fsencode(name): fsencode(env[name]) for name in env})
            return spawn(path, argv, env, **options)

        return spawn_with_runtime

    def wrap_fork_exec(fork_exec: Callable[..., int]) -> Callable[..., int]:
        def fork_exec_with_runtime(*parameters: Any) -> int:
            argv, programs, entries = parameters[0], parameters[1], parameters[5]
            check_reach(argv)
            if entries is None and _is_shell_starting_python(argv):
                entries = [name + b"=" + value for name, value in environb.items()]
            if entries is not None:
                variables = extend(programs, argv, dict([it.split(b"=", 1) for it in entries]))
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


def is_named_python(program: bytes) -> bool:
    return program.rpartition(b"/")[2].startswith(b"python")


def _is_python(programs: Sequence[Any]) -> bool:
    """`programs` are the paths that will be tried in turn."""
    for program in programs:
        if isinstance(program, int):
            continue
        try:
            with FileIO(program) as file:
                first_line = file.read(256).partition(b"\n")[0]
        except (OSError, ValueError):
            continue
        is_script = first_line.startswith(b"#!") and b"python" in first_line
        return is_script or is_named_python(fsencode(program))
    return False


def _is_shell_starting_python(arguments: Sequence[Any]) -> bool:
    if not arguments or fsencode(arguments[0]).rpartition(b"/")[2] not in _SHELLS:
        return False
    script = b" ".join(map(fsencode, arguments[1:]))
    return b"python" in script or b"pytest" in script


def _run_in_isolation(arguments: Sequence[Any], manifest: Manifest) -> Source | None:
    """The source that a Python command runs with a flag that keeps the runtime out."""
    if not arguments or not is_named_python(fsencode(arguments[0])):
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
