# Must preserve: what a script sees of itself, its interpreter and its environment.
import builtins
import os
import subprocess
import sys

print(sorted(vars()), dir(), __name__, __file__, __spec__, type(__loader__).__name__, __package__)
print(sys.argv, sys.path, sys.flags, sys.gettrace(), sys.dont_write_bytecode)
print(len(sys.meta_path), len(sys.path_hooks), sorted(vars(builtins)))
print([name for name in sys.modules if "covlens" in name or name in ("runpy", "mmap")])
print(sorted(item for item in os.environ.items() if item[0] != "_"))
print(subprocess.run(["/usr/bin/env"], env={"ONLY": "this"}, capture_output=True).stdout)
show = "import os; print([name for name in os.environ if name != 'LC_CTYPE'])"
print(subprocess.run([sys.executable, "-c", show], env={"A": "b"}, capture_output=True).stdout)
sys.exit(7)
