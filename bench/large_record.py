"""Time and memory of the questions, and of the dashboard, on a record of a million lines.

The same on a tenth of that shows whether anything grows faster than the project.
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from checkout import commit_all
from corpus import COVLENS
from dashboard import show_opening_times
from measure import Cost, attempt, measure

ROUNDS = 5
MODULES = 2000
FUNCTIONS_PER_MODULE = 50
MODULES_PER_TEST_FILE = 4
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


def write_project(root: Path, modules: int) -> None:
    chance = random.Random(1)
    (root / "app").mkdir()
    (root / "tests").mkdir()
    (root / "tests/__init__.py").write_text("")
    imports = "".join(f"import app.m{module}\n" for module in range(modules))
    (root / "app/__init__.py").write_text(imports)
    for module in range(modules):
        functions = [
            FUNCTION.format(
                module=module,
                index=index,
                next_module=(module + 1 + 37 * index) % modules,
                next_index=(index + 1) % FUNCTIONS_PER_MODULE,
            )
            for index in range(FUNCTIONS_PER_MODULE)
        ]
        (root / f"app/m{module}.py").write_text("import app\n" + "".join(functions))
    for file in range(modules // MODULES_PER_TEST_FILE):
        tests = [
            TEST.format(
                index=index,
                module=chance.randrange(modules),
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
    path = root / "app/m100.py"
    path.write_text(path.read_text().replace("% 1000 + 1", "% 1000 + 1 // (value % 2)", 1))


def costs_in(root: Path, modules: int) -> dict[str, Cost]:
    def ask(question: str) -> Cost:
        return measure([COVLENS, *question.split()], root)

    def median_of(question: str) -> Cost:
        costs = [ask(question) for _ in range(ROUNDS)]
        return sorted(costs, key=lambda cost: cost.wall_seconds)[ROUNDS // 2]

    if (root / ".git").exists():
        measure(["git", "checkout", "--", "app"], root)
    else:
        root.mkdir(parents=True)
        write_project(root, modules)
        commit_all(root)
    costs = {"run": measure([COVLENS, "run", "--", sys.executable, "-m", "unittest"], root)}
    for question in ("report", "tests app/m5.py:4", "duplicates"):
        costs[question] = median_of(question)
    edit_functions(root, 10)
    (root / ".covlens/graph.cache").unlink(missing_ok=True)
    costs["affected, first call"] = ask("affected")
    for question in ("affected", "affected --no-graph", "diff"):
        costs[question] = median_of(question)
    costs["affected --run"] = ask("affected --run")
    break_function(root)
    if attempt([COVLENS, "affected", "--run"], root).status != 1:
        raise SystemExit("the fault breaks no test")
    costs["suspects"] = median_of("suspects")
    costs["dashboard"] = ask("dashboard")
    return costs


def show_costs(folder: Path) -> None:
    of_tenth = costs_in(folder / "tenth", MODULES // 10)
    for name, cost in costs_in(folder / "whole", MODULES).items():
        tenth = of_tenth[name]
        print(
            f"{name:<22} a tenth {tenth.wall_seconds:6.2f} s {tenth.peak_megabytes:4.0f} MB"
            f" | whole {cost.wall_seconds:6.2f} s {cost.peak_megabytes:4.0f} MB"
            f" | {cost.wall_seconds / tenth.wall_seconds:.1f}x the time"
        )
    show_opening_times(folder / "whole")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--keep", type=Path, help="a folder for the project; a second run there is quicker"
    )
    arguments = parser.parse_args()
    if arguments.keep:
        show_costs(arguments.keep)
        return
    with tempfile.TemporaryDirectory() as folder:
        show_costs(Path(folder))


if __name__ == "__main__":
    main()
