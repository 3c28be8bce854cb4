"""The covlens runtime for Python. docs/protocol.md says how it talks to the binary.

It lives inside other people's programs, which may mock or replace anything. So its modules are
hidden from sys.modules, import all that they need at start-up, and bind functions by name.
"""

from __future__ import annotations

import atexit
from os import register_at_fork

from . import (
    children,
    exclusions,
    main_script,
    pytest_plugin,
    reads,
    unittest_hooks,
    unittest_skipping,
)
from .compiler import Compiler
from .environment import Environment
from .imports import ImportHooks
from .manifest import Manifest
from .recorder import Recorder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def prepare(run_folder: str, home: str) -> Callable[[], object]:
    """Imports what this kind of run needs, and returns the function that starts it."""
    environment = Environment(home)
    manifest = Manifest(run_folder)
    if manifest.is_switched:
        from .trials import warm

        return lambda: warm.start(environment, manifest, _attach)

    recorder = Recorder(manifest, environment.inherited_context)
    if manifest.is_edited:
        from .trials import cold

        return lambda: cold.start(environment, manifest, recorder, _attach)

    def record() -> None:
        _attach(environment, recorder, Compiler(manifest, recorder))
        reads.watch(recorder, manifest, home)

    return record


def _attach(environment: Environment, recorder: Recorder, compiler: Compiler) -> ImportHooks:
    manifest = compiler.manifest
    register_at_fork(after_in_child=recorder.after_fork)
    atexit.register(recorder.at_exit)
    atexit.register(compiler.note_unobserved_modules)

    hooks = ImportHooks(compiler)
    children.follow(environment, recorder, manifest, hooks)
    pytest_plugin.install(recorder, compiler, hooks)
    unittest_hooks.install(recorder, hooks)
    if manifest.is_selective:
        unittest_skipping.install(recorder, manifest, hooks)
    exclusions.install(recorder, manifest.root)
    main_script.install(compiler)
    return hooks
