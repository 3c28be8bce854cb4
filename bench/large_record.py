"""Time and memory of the questions, and of the dashboard, on a record of a million lines."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from checkout import commit_all
from corpus import COVLENS
from dashboard import show_opening_times
from measure import attempt, measure

MODULES = 2000
FUNCTIONS_PER_MODULE = 50
TEST_FILES = 500
TESTS_PER_FILE = 100

# Ten lines. Each test goes through `depth` functions, in as many modules.
FUNCTION = """\
def step_{module}_{index}(value, depth):
    if value % 3 == 0 and depth > 1:
        value += {index}
    for digit in str(value):
        value += int(digit)
    if depth == 0:
        return value
    value = value % 1000 + 1
    return app.m{next_module}.step_{next_module}_{next_index}(value, depth - 1)

"""
TEST = """\
    def test_{index}(self):
        self.assertGreater(app.m{module}.step_{module}_{function}({index}, 30), 0)
"""


def write_project(root: Path) -> None:
    chance = random.Random(1)
    (root / "app").mkdir()
    (root / "tests").mkdir()
    (root / "tests/__init__.py").write_text("")
    imports = "".join(f"import app.m{module}\n" for module in range(MODULES))
    (root / "app/__init__.py").write_text(imports)
    for module in range(MODULES):
        functions = [
            FUNCTION.format(
                module=module,
                index=index,
                next_module=(module + 1 + 37 * index) % MODULES,
                next_index=(index + 1) % FUNCTIONS_PER_MODULE,
            )
            for index in range(FUNCTIONS_PER_MODULE)
        ]
        (root / f"app/m{module}.py").write_text("import app\n" + "".join(functions))
    for file in range(TEST_FILES):
        tests = [
            TEST.format(
                index=index,
                module=chance.randrange(MODULES),
                function=chance.randrange(FUNCTIONS_PER_MODULE),
            )
            for index in range(TESTS_PER_FILE)
        ]
        head = "import unittest\nimport app\nclass Steps(unittest.TestCase):\n"
        (root / f"tests/test_{file}.py").write_text(head + "".join(tests))


def edit_functions(root: Path, count: int) -> None:
    for module in range(count):
        path = root / f"app/m{module * 7}.py"
        path.write_text(path.read_text().replace("% 1000 + 1", "% 1000 + 2", 1))


def break_function(root: Path) -> None:
    path = root / "app/m1000.py"
    path.write_text(path.read_text().replace("% 1000 + 1", "% 1000 + 1 // (value % 2)", 1))


def show_costs(root: Path) -> None:
    if (root / ".git").exists():
        measure(["git", "checkout", "--", "app"], root)
    else:
        write_project(root)
        commit_all(root)
    full = measure([COVLENS, "run", "--", sys.executable, "-m", "unittest"], root)
    edit_functions(root, 10)
    costs = {"run": full}
    for question in ("affected", "diff --base main", "affected --run", "diff"):
        costs[question] = measure([COVLENS, *question.split()], root)
    break_function(root)
    if attempt([COVLENS, "affected", "--run"], root).status != 1:
        raise SystemExit("the fault breaks no test")
    for question in ("suspects", "suspects --locator ochiai", "suspects --format json"):
        costs[question] = measure([COVLENS, *question.split()], root)
    costs["dashboard"] = measure([COVLENS, "dashboard"], root)
    for name, cost in costs.items():
        print(
            f"{name:<25} {cost.wall_seconds:6.2f} s {cost.peak_megabytes:5.0f} MB"
            f"  {cost.wall_seconds / full.wall_seconds:.3f}x the full run"
        )
    show_opening_times(root)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--keep", type=Path, help="a folder for the project; a second run there is quicker"
    )
    arguments = parser.parse_args()
    if arguments.keep:
        arguments.keep.mkdir(exist_ok=True)
        show_costs(arguments.keep)
        return
    with tempfile.TemporaryDirectory() as folder:
        show_costs(Path(folder))


if __name__ == "__main__":
    main()
