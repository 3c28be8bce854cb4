//! The many ways in which a source gets into Python.

use std::os::unix::fs::symlink;

use crate::support::{ABCD, Project, python_environment};

const TEST: &str =
    "import unittest, shop\nclass T(unittest.TestCase):\n    def test_a(self): shop.a()\n";

const PYPROJECT: &str = "
[build-system]
build-backend = 'flit_core.buildapi'
requires = []
[project]
name = 'shop'
version = '1'
description = ''
";

/// A `src` layout, installed by pip into the project's own virtual environment.
fn installed(how: &str) -> Project {
    let files = [
        ("src/shop/__init__.py", ABCD),
        ("tests/test_shop.py", TEST),
        ("pyproject.toml", PYPROJECT),
    ];
    let project = Project::with(&files);
    project.plain("python -m venv --without-pip .venv").exits(0);
    let install = "pip install --no-index --no-build-isolation --ignore-installed --prefix .venv";
    project.plain(&format!("{install} {how}")).exits(0);
    project
}

#[test]
fn an_editable_install_in_the_projects_environment_needs_no_settings() {
    let project = installed("-e .");
    project
        .covlens("run")
        .exits(0)
        .says("./.venv/bin/python -m unittest discover -s tests");
    assert_eq!(project.paths(), ["src/shop/__init__.py"]);
    assert_eq!(project.tests_at("src/shop/__init__.py:2"), ["test_a"]);
}

#[test]
fn an_installed_copy_counts_for_its_source_only_while_they_are_the_same() {
    let project = installed(".");
    project.covlens("run").exits(0);
    assert_eq!(project.tests_at("src/shop/__init__.py:2"), ["test_a"]);

    project.write("src/shop/__init__.py", ABCD.replace("'a'", "'z'"));
    project
        .covlens("run")
        .exits(0)
        .says("an installed copy that differs");
    assert_eq!(project.json("report")["complete"], false);
}

#[test]
fn make_test_is_recorded_even_where_its_recipe_sets_pythonpath() {
    let python = python_environment("3.11").join("bin/python");
    let recipes = [
        "PYTHONPATH=src python3 -m pytest".to_owned(),
        "PYTHONPATH=src pytest".to_owned(),
        format!("PYTHONPATH=src:$$PYTHONPATH {} -m pytest", python.display()),
    ];
    for recipe in recipes {
        let project = Project::with(&[("src/shop.py", ABCD), ("tests/test_shop.py", TEST)]);
        project.write("Makefile", format!("test:\n\t{recipe}\n"));
        project.covlens("run -- make test").exits(0);
        assert_eq!(project.tests_at("src/shop.py:2"), ["test_a"], "{recipe}");
    }
}

#[test]
fn files_loaded_by_path_or_through_a_link_are_measured() {
    let main = "
import importlib.util, runpy
runpy.run_path('lib.py')['a']()
spec = importlib.util.spec_from_file_location('other', 'sub/../lib.py')
module = importlib.util.module_from_spec(spec)
spec.loader.exec_module(module)
module.b()
import alias
alias.c()
";
    let project = Project::with(&[("lib.py", ABCD), ("sub/main.txt", ""), ("main.py", main)]);
    symlink("lib.py", project.root.join("alias.py")).unwrap();
    project.covlens("run -- python ./main.py").exits(0);
    assert_eq!(project.lines("lib.py", "missed"), [8]);
}

#[test]
fn files_with_the_same_text_are_kept_apart() {
    let main = "import one, two\none.a(), two.b()\nprint(two.b.__code__.co_filename)\n";
    let project = Project::with(&[("one.py", ABCD), ("two.py", ABCD), ("main.py", main)]);
    project
        .covlens("run -- python main.py")
        .exits(0)
        .prints("/two.py");
    assert_eq!(project.lines("one.py", "missed"), [4, 6, 8]);
    assert_eq!(project.lines("two.py", "missed"), [2, 6, 8]);
}

#[test]
fn optimised_and_plain_code_do_not_share_a_cache_entry() {
    let project = Project::with(&[("main.py", "print(__debug__)\n")]);
    project.covlens("run -- python main.py").prints("True");
    project.covlens("run -- python -O main.py").prints("False");
}

#[test]
fn a_loader_that_changes_code_keeps_doing_so_and_is_named() {
    let main = "
import importlib.machinery, types
class Shouting(importlib.machinery.SourceFileLoader):
    def source_to_code(self, data, path):
        return compile(data.replace(b\"'a'\", b\"'A'\"), path, 'exec')
module = types.ModuleType('lib')
Shouting('lib', 'lib.py').exec_module(module)
print(module.a())
";
    let project = Project::with(&[("lib.py", ABCD), ("main.py", main)]);
    project
        .covlens("run -- python main.py")
        .prints("A")
        .says("lib.py:1: Shouting loaded it as it is");
}

#[test]
fn a_file_that_changes_during_the_run_runs_as_it_now_is() {
    let main = "open('lib.py', 'w').write('print(\"new\")')\nimport lib\n";
    let project = Project::with(&[("lib.py", "print(\"old\")"), ("main.py", main)]);
    project
        .covlens("run -- python main.py")
        .prints("new")
        .says("changed during the run");
    assert_eq!(project.json("report")["stale"], true);
}

#[test]
fn functions_for_numba_keep_their_bytecode_and_are_listed() {
    let main = "\
def njit(function):
    print(function.__code__.co_names)
@njit
def decorated(n):
    return n or 1
def handed_over(n):
    return n or 2
njit(handed_over)
";
    let project = Project::with(&[("main.py", main)]);
    let output = project.covlens("run -- python main.py").prints("()\n()\n");
    output
        .says("main.py:4: Numba compiles `decorated`")
        .says("main.py:6: Numba");
}

#[test]
fn an_unset_pythonpath_still_expands_to_the_working_folder() {
    let show = "import os, sys\nprint(os.environ['PYTHONPATH'], sys.path)\n";
    let project = Project::with(&[("src/show.py", show)]);
    let command = "sh -c 'PYTHONPATH=src:$PYTHONPATH python src/show.py'";
    let expected = project.plain(command).exits(0).stdout;
    assert_eq!(
        project
            .covlens(&format!("run -- {command}"))
            .says("lines 100")
            .stdout,
        expected
    );
}

#[test]
fn a_python_that_a_script_has_looked_up_still_starts_without_path() {
    let project = Project::with(&[("main.py", "print('ran')\n")]);
    project
        .covlens("run -- sh -c 'env -i $(command -v python) main.py'")
        .exits(0)
        .prints("ran");
}

#[test]
fn a_loader_that_reads_other_text_keeps_doing_so() {
    let main = "
import importlib.machinery
read = importlib.machinery.SourceFileLoader.get_data
importlib.machinery.SourceFileLoader.get_data = lambda *given: read(*given).replace(b'old', b'new')
import lib
";
    let project = Project::with(&[("lib.py", "print('old')\n"), ("main.py", main)]);
    project
        .covlens("run -- python main.py")
        .prints("new")
        .says("lib.py:1: SourceFileLoader");
}

#[test]
fn an_installed_copy_of_a_nested_project_counts_for_its_source() {
    let files = [
        ("packages/core/src/core/lib.py", ABCD),
        ("site-packages/core/lib.py", ABCD),
    ];
    let mut project = Project::with(&files);
    project.env.insert("PYTHONPATH", "site-packages".to_owned());
    project
        .covlens("run -- python -c 'import core.lib; core.lib.a()'")
        .exits(0);
    assert_eq!(
        project.lines("packages/core/src/core/lib.py", "missed"),
        [4, 6, 8]
    );
}
