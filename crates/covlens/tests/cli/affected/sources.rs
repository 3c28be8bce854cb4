//! Edits to Python sources.

use std::fs;

use super::{ABC, NONE, abc, edit, recorded, selected, selected_by};

#[test]
fn an_edit_in_a_function_selects_the_tests_that_get_there() {
    let lib = "\
def sign(x):
    if x < 0:
        return -1
    if x == 0:
        return 0
    return 1
";
    let tests = "\
from lib import sign
def test_below(): assert sign(-5) == -1
def test_zero(): assert sign(0) == 0
def test_above(): assert sign(5) == 1
def test_other(): pass
";
    let project = recorded(&[("lib.py", lib), ("test_lib.py", tests)]);
    let by = |old, new| selected_by(&project, "lib.py", old, new);
    let all = ["test_above", "test_below", "test_zero"];
    assert_eq!(by("return -1", "return -2"), ["test_below"]);
    assert_eq!(by("x == 0", "x <= 9"), ["test_above", "test_zero"]);
    assert_eq!(
        by("    if x == 0:\n        return 0\n", ""),
        ["test_above", "test_zero"]
    );
    assert_eq!(by("    if x < 0", "    print(x)\n    if x < 0"), all);
    assert_eq!(by("sign(x)", "sign(x, y)"), all);
    // These reach back to the start of the function.
    assert_eq!(by("return 1", "yield 1"), all);
    assert_eq!(by("return 1", "abs = 1"), all);
}

#[test]
fn a_new_arm_selects_the_tests_that_went_past_it() {
    let lib = "def f(x):\n    if x:\n        x += 1\n    return x\n";
    let tests =
        "import lib\ndef test_0(): lib.f(0)\ndef test_1(): lib.f(1)\ndef test_other(): pass\n";
    let project = recorded(&[("lib.py", lib), ("test_lib.py", tests)]);
    for arm in ["else", "elif x == 0"] {
        let new = format!("    {arm}:\n        1 / 0\n    return");
        let names = selected_by(&project, "lib.py", "    return", &new);
        assert_eq!(names, ["test_0", "test_1"]);
    }
}

#[test]
fn layout_and_plain_comments_select_nothing() {
    let project = abc();
    edit(
        &project,
        "lib.py",
        "return 'a'",
        "# why\n    return (\n  \"a\"\n)\n",
    );
    edit(
        &project,
        "test_lib.py",
        "import lib\n",
        "import lib  # ours\r\n\r\n",
    );
    assert_eq!(selected(&project), NONE);
    assert_eq!(project.json("affected")["all"], false);
}

#[test]
fn code_that_nothing_reaches_or_names_selects_nothing() {
    let project = abc();
    edit(&project, "lib.py", "'d'", "'e'\ndef brand_new():\n    pass");
    project.write("unused.py", "x = 1\n");
    assert_eq!(selected(&project), NONE);
}

#[test]
fn a_constant_selects_tests_that_reach_no_line_of_its_module() {
    let project = recorded(&[
        ("limits.py", "MOST = 3\n"),
        ("lib.py", "from limits import MOST\nTWICE = 2 * MOST\n"),
        (
            "test_lib.py",
            "import lib\ndef test_twice(): assert lib.TWICE == 6\n",
        ),
    ]);
    edit(&project, "limits.py", "3", "4");
    assert_eq!(selected(&project), ["test_twice"]);
    project.covlens("affected").prints("loads limits.py");
}

#[test]
fn a_function_that_runs_at_import_selects_all_that_load_it() {
    let project = recorded(&[
        ("lib.py", "def build():\n    return 1\nTABLE = build()\n"),
        (
            "test_lib.py",
            "import lib\ndef test_table(): assert lib.TABLE == 1\n",
        ),
    ]);
    assert_eq!(selected_by(&project, "lib.py", "1", "2"), ["test_table"]);
}

#[test]
fn a_new_method_that_overrides_selects_those_that_used_the_inherited_one() {
    let project = recorded(&[
        (
            "base.py",
            "class Base:\n    def name(self):\n        return 'base'\n",
        ),
        (
            "child.py",
            "from base import Base\nclass Child(Base):\n    pass\n",
        ),
        (
            "test_child.py",
            "from child import Child\ndef test_name(): assert Child().name() == 'base'\n",
        ),
    ]);
    edit(
        &project,
        "child.py",
        "pass",
        "def name(self):\n        return 'child'",
    );
    assert_eq!(selected(&project), ["test_name"]);
}

#[test]
fn a_new_function_that_shadows_a_built_in_selects_its_callers() {
    let lib = "def size(x):\n    return len(x)\ndef other():\n    pass\n";
    let tests =
        "import lib\ndef test_size(): assert lib.size('ab') == 2\ndef test_other(): lib.other()\n";
    let project = recorded(&[("lib.py", lib), ("test_lib.py", tests)]);
    project.write("lib.py", format!("{lib}def len(x):\n    return 0\n"));
    assert_eq!(selected(&project), ["test_size"]);
}

#[test]
fn removing_a_function_that_is_only_imported_selects_the_importers() {
    let project = recorded(&[
        ("lib.py", "def a():\n    pass\ndef unused():\n    pass\n"),
        ("front.py", "from lib import a, unused\n"),
        ("test_front.py", "import front\ndef test_front(): pass\n"),
    ]);
    edit(&project, "lib.py", "def unused():\n    pass\n", "");
    assert_eq!(selected(&project), ["test_front"]);
}

#[test]
fn a_source_that_is_gone_or_broken_selects_all_that_load_it() {
    let project = abc();
    assert_eq!(selected_by(&project, "lib.py", "def d():", "def d(:"), ABC);
    fs::remove_file(project.root.join("lib.py")).unwrap();
    assert_eq!(selected(&project), ABC);
}

#[test]
fn a_new_module_selects_code_that_tries_to_import_it() {
    let lib = "try:\n    import speedups\nexcept ImportError:\n    speedups = None\n";
    let tests = "import lib\ndef test_slow(): assert lib.speedups is None\n";
    let project = recorded(&[("lib.py", lib), ("test_lib.py", tests)]);
    project.write("speedups.py", "x = 1\n");
    assert_eq!(selected(&project), ["test_slow"]);
}

#[test]
fn a_doctest_is_selected_by_its_own_text_and_by_the_code_that_it_runs() {
    let lib = "def one():\n    '''\n    >>> one()\n    1\n    '''\n    return 1\n";
    let project = recorded(&[
        ("lib.py", lib),
        ("pytest.ini", "[pytest]\naddopts = --doctest-modules\n"),
        ("test_other.py", "def test_other(): pass\n"),
    ]);
    assert_eq!(
        selected_by(&project, "lib.py", "    1\n", "    2\n"),
        ["lib.one"]
    );
    assert_eq!(
        selected_by(&project, "lib.py", "return 1", "return 2"),
        ["lib.one"]
    );
}

#[test]
fn code_in_a_child_process_selects_the_test_that_started_it() {
    let tests = "\
import subprocess, sys
def test_tool(): subprocess.run([sys.executable, 'tool.py'], check=True)
def test_other(): pass
";
    let project = recorded(&[
        ("tool.py", "STATUS = 0\nexit(STATUS)\n"),
        ("test_tool.py", tests),
    ]);
    assert_eq!(selected_by(&project, "tool.py", "0", "1"), ["test_tool"]);
}

#[test]
fn ignored_lines_still_select_their_tests() {
    let lib = "def f():  # pragma: no cover\n    return 1\n";
    let tests = "import lib\ndef test_f(): assert lib.f() == 1\n";
    let project = recorded(&[("lib.py", lib), ("test_lib.py", tests)]);
    assert_eq!(selected_by(&project, "lib.py", "1", "2"), ["test_f"]);
}

#[test]
fn a_generator_that_becomes_a_function_selects_callers_that_never_started_it() {
    let tests = "import lib\ndef test_f(): assert lib.f()\ndef test_other(): pass\n";
    let project = recorded(&[
        ("lib.py", "def f():\n    yield 1\n"),
        ("test_lib.py", tests),
    ]);
    assert_eq!(
        selected_by(&project, "lib.py", "yield 1", "print(1)"),
        ["test_f"]
    );
}

#[test]
fn another_signature_for_a_method_selects_only_its_callers() {
    let lib = "class Cart:\n    def add(self):\n        pass\n    def size(self):\n        pass\n";
    let tests = "from lib import Cart\ndef test_1(): Cart().add()\ndef test_2(): Cart().size()\n";
    let project = recorded(&[("lib.py", lib), ("test_lib.py", tests)]);
    assert_eq!(
        selected_by(&project, "lib.py", "add(self)", "add(self, item)"),
        ["test_1"]
    );
}
