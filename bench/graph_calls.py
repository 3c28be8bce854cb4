"""A pytest plugin for graph_runtime.py: notes which functions of a package call which.

GRAPH_SOURCE names the package's folder, and GRAPH_CALLS the folder to write the calls to.
"""

import ast
import functools
import inspect
import json
import os
import sys
import threading
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

SOURCE = Path(os.environ["GRAPH_SOURCE"]).resolve()
COMPREHENSIONS = {"<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>"}
RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
DECORATOR = "__note_making__"

Place = tuple[str, int]

# These go by the id of a code object, since code from two files can be equal.
owners: dict[int, Place] = {}
plain_functions: set[int] = set()
# Holding each file's code keeps those ids from being used again.
loaded: list[tuple[str, CodeType]] = []
calls: dict[tuple[Place, Place], int] = {}


def note(caller: FrameType | None, callee: CodeType) -> None:
    if caller is not None and id(caller.f_code) in owners:
        edge = (owners[id(caller.f_code)], owners[id(callee)])
        if edge not in calls:
            calls[edge] = caller.f_lineno


def profile(frame: FrameType, event: str, _: object) -> None:
    if event == "call" and id(frame.f_code) in plain_functions:
        note(frame.f_back, frame.f_code)


def note_making(function: Callable[..., Any]) -> Callable[..., Any]:
    """The profiler hears when a generator is resumed, but not when it is made."""
    if not function.__code__.co_flags & RESUMABLE:
        return function

    @functools.wraps(function)
    def make(*arguments: Any, **keywords: Any) -> Any:
        generator = function(*arguments, **keywords)
        note(sys._getframe().f_back, function.__code__)
        return generator

    return make


def register(code: CodeType, owner: Place, def_lines: dict[tuple[int, str], int]) -> None:
    if code.co_flags & inspect.CO_OPTIMIZED and code.co_name not in COMPREHENSIONS:
        first = code.co_firstlineno
        owner = (owner[0], def_lines.get((first, code.co_name), first))
        if not code.co_flags & RESUMABLE:
            plain_functions.add(id(code))
    owners[id(code)] = owner
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            register(constant, owner, def_lines)


def compile_own(path: Path) -> CodeType:
    tree = ast.parse(path.read_bytes())
    def_lines = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            node.decorator_list.append(ast.copy_location(ast.Name(DECORATOR, ast.Load()), node))
            # Python takes a function to start at its first decorator.
            def_lines[node.decorator_list[0].lineno, node.name] = node.lineno
    code = compile(tree, path, "exec", dont_inherit=True)
    name = str(path.relative_to(SOURCE.parent))
    loaded.append((name, code))
    register(code, (name, 0), def_lines)
    return code


def install() -> None:
    usual_code = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        path = Path(loader.path).resolve()
        if path.is_relative_to(SOURCE) and "tests" not in path.relative_to(SOURCE).parts:
            return compile_own(path)
        return usual_code(loader, name)

    vars(sys.modules["builtins"])[DECORATOR] = note_making
    SourceFileLoader.get_code = get_code  # type: ignore[assignment]
    threading.setprofile(profile)
    sys.setprofile(profile)


def pytest_runtest_setup() -> None:
    # Python drops the profiler when a test overflows the stack.
    sys.setprofile(profile)


def pytest_unconfigure() -> None:
    sys.setprofile(None)
    seen = {
        "files": [name for name, _ in loaded],
        "calls": [[*edge, line] for edge, line in calls.items()],
    }
    Path(os.environ["GRAPH_CALLS"], f"{os.getpid()}.json").write_text(json.dumps(seen))


install()
