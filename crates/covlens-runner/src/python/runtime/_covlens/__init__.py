"""The covlens runtime for Python. docs/protocol.md says how it talks to the binary.

It lives inside other people's programs, which may mock or replace anything. So its modules are
hidden from sys.modules, import all that they need at start-up, and bind functions by name.
"""

from __future__ import annotations

import atexit
from os import register_at_fork

from . import children, main_script, pytest_plugin, reads, unittest_hooks, unittest_skipping
from .compiler import Compiler
from .environment import Environment
from .imports import ImportHooks
from .manifest import Manifest
from .recorder import Recorder


def start(run_folder: str, home: str) -> None:
    environment = Environment(home)
    manifest = Manifest(run_folder)
    recorder = Recorder(manifest, environment.inherited_context)
    compiler = Compiler(manifest, recorder)
    register_at_fork(after_in_child=recorder.after_fork)
    atexit.register(recorder.at_exit)
    atexit.register(compiler.note_unobserved_modules)

    hooks = ImportHooks(compiler)
    children.follow(environment, recorder, manifest, hooks)
    pytest_plugin.install(recorder, compiler, hooks)
    unittest_hooks.install(recorder, hooks)
    if manifest.is_selective:
        unittest_skipping.install(recorder, manifest, hooks)
    reads.watch(recorder, manifest, home)
    main_script.install(compiler)
