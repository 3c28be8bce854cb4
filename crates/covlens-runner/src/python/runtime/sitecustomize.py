"""Starts the covlens runtime in a Python process, then gets out of sight.

Every Python that the command starts runs this file, so its syntax suits old ones too.
"""

import os
import sys


def _start(run_folder, home):
    # type: (str, str) -> None
    loaded_before = set(sys.modules)
    user_wants_no_bytecode = sys.dont_write_bytecode
    # The runtime has a folder of its own, and is too large to compile in every process.
    sys.dont_write_bytecode = False
    # The program's own folders could hold modules that shadow the standard ones.
    user_path = sys.path
    standard_library = os.path.dirname(os.__file__)
    sys.path = [home] + [entry for entry in user_path if entry.startswith(standard_library)]
    try:
        import _covlens

        start = _covlens.prepare(run_folder, home)
    finally:
        sys.path = user_path
        sys.dont_write_bytecode = user_wants_no_bytecode
        for name in set(sys.modules) - loaded_before - set(sys.builtin_module_names):
            del sys.modules[name]
    start()


def _decline(run_folder):
    # type: (str) -> None
    version = sys.version.split()[0]
    with open(os.path.join(run_folder, version + ".log"), "w") as log:
        log.write("covlens\t1\tpython\n")
        log.write("note\tPython " + version + " ran unmeasured: use CPython 3.9 or later\n")


def _leave_path(home):
    # type: (str) -> None
    # Where the user had no PYTHONPATH, ours ends in "/.". Without covlens, `src:$PYTHONPATH`
    # would then have ended in an empty entry, which means the working folder.
    entries = os.environ.get("PYTHONPATH", "").split(":")
    if len(entries) > 1 and home + "/." in entries and os.getcwd() not in sys.path:
        sys.path.insert(sys.path.index(home), os.getcwd())
    sys.path[:] = [entry for entry in sys.path if entry != home]


def _main():
    # type: () -> None
    home = os.path.dirname(__file__)
    _leave_path(home)
    run_folder = os.environ.get("COVLENS_RUN", "")
    try:
        if sys.hexversion >= 0x03090000 and sys.implementation.name == "cpython":
            _start(run_folder, home)
        else:
            _decline(run_folder)
    except EnvironmentError:
        # The run is over, or this process may not touch its files. The program goes on as it is.
        pass
    for folder in list(sys.path_importer_cache):
        if folder.startswith(home):
            del sys.path_importer_cache[folder]


def _use_mirrors_run_folder():
    # type: () -> None
    default = os.path.join(os.path.dirname(__file__), "default-run")
    if os.path.exists(default):
        with open(default) as file:
            os.environ["COVLENS_RUN"] = file.read()


if "COVLENS_RUN" not in os.environ:
    _use_mirrors_run_folder()
if "COVLENS_RUN" in os.environ:
    _main()
else:
    _leave_path(os.path.dirname(__file__))

# Hand over to the sitecustomize that this one hides. `site` expects an ImportError if there is
# none. Python 2 would wipe this module's globals once nothing refers to it.
_this_module = sys.modules.pop("sitecustomize")
__import__("sitecustomize")
