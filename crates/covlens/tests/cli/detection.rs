//! Finding out what to run.

use crate::support::{ABCD, Project};

const TEST: &str = "import lib\ndef test_a(): lib.a()\n";

#[test]
fn pytest_is_found_and_a_src_layout_needs_no_install() {
    let project = Project::with(&[("src/lib.py", ABCD), ("tests/test_lib.py", TEST)]);
    for _ in ["detected", "remembered"] {
        project.covlens("run").exits(0).says("-m pytest");
        assert_eq!(project.tests_at("src/lib.py:2"), ["test_a"]);
    }
}

#[test]
fn tests_that_need_pytest_are_not_handed_to_unittest() {
    let project = Project::with(&[("lib.py", ABCD), ("tests/test_lib.py", TEST)]);
    project.plain("python -m venv --without-pip .venv").exits(0);
    project
        .covlens("run")
        .exits(2)
        .says("-m pip install pytest");
}

#[test]
fn suites_have_their_own_folder_command_environment_and_sources() {
    let settings = "\u{feff}[[suite]]\r
name = 'api'\r
dir = 'api'\r
command = 'echo $MODE && pytest'\r
env = { MODE = 'strict' }\r
sources = ['api']\r
[[suite]]\r
name = 'jobs'\r
dir = 'jobs'\r
sources = ['lib.py']\r
";
    let project = Project::with(&[
        ("covlens.toml", settings),
        ("api/lib.py", ABCD),
        (
            "api/test_lib.py",
            "import lib\ndef test_a(): assert not lib.a()\n",
        ),
        ("jobs/lib.py", ABCD),
        ("jobs/test_lib.py", TEST),
        ("other.py", ABCD),
    ]);
    project.covlens("run").exits(1).prints("strict");
    assert_eq!(project.paths(), ["api/lib.py", "jobs/lib.py"]);
    assert_eq!(
        project.json("tests api/lib.py:2")["tests"][0]["suite"],
        "api"
    );
    assert_eq!(
        project.json("tests jobs/lib.py:2")["tests"][0]["suite"],
        "jobs"
    );

    project.covlens("run --suite jobs").exits(0);
    assert_eq!(project.paths(), ["jobs/lib.py"]);
    project
        .covlens("run --suite absent")
        .exits(2)
        .says(r#"["api", "jobs"]"#);
}

#[test]
fn the_root_is_found_from_a_subfolder() {
    let project = Project::with(&[
        ("covlens.toml", ""),
        ("app/lib.py", ABCD),
        ("app/test_lib.py", TEST),
    ]);
    project.covlens("-C app run -- pytest").exits(0);
    assert_eq!(project.paths(), ["app/lib.py"]);
    project.covlens("-C app tests lib.py:2").prints("test_a");
    project
        .covlens("-C app tests app/lib.py:2")
        .prints("test_a");
}

#[test]
fn a_record_knows_its_commit_branch_and_label_and_stays_out_of_git() {
    let project = Project::with(&[("lib.py", ABCD)]);
    project.plain("git init --initial-branch trunk").exits(0);
    project.plain("git add lib.py").exits(0);
    project
        .plain("git -c user.name=t -c user.email=t@example.com commit -m first")
        .exits(0);
    project
        .covlens("run --label nightly -- python lib.py")
        .exits(0);
    let report = project.json("report");
    assert_eq!(
        report["commit"],
        project.plain("git rev-parse HEAD").stdout.trim()
    );
    assert_eq!(
        (&report["branch"], &report["label"]),
        (&"trunk".into(), &"nightly".into())
    );
    assert_eq!(project.plain("git status --porcelain").stdout, "");
}

#[test]
fn each_python_project_in_a_repository_is_a_suite() {
    let project = Project::with(&[
        ("services/api/pyproject.toml", ""),
        ("services/api/src/lib.py", ABCD),
        ("services/api/tests/unit/test_lib.py", TEST),
        ("tools/lib.py", ABCD),
        ("tools/tests/test_lib.py", TEST),
        ("scripts/untested.py", ABCD),
    ]);
    project.covlens("run").exits(0);
    let suite_at = |place| project.json(&format!("tests {place}"))["tests"][0]["suite"].clone();
    assert_eq!(suite_at("services/api/src/lib.py:2"), "python:services/api");
    assert_eq!(suite_at("tools/lib.py:2"), "python:tools");
}

#[test]
fn without_test_files_make_test_is_the_last_resort() {
    let project = Project::with(&[("lib.py", ABCD)]);
    project.covlens("run").exits(2).says("found no tests");
    project.write("Makefile", "test:\n\tpython3 lib.py\n");
    project.covlens("run").exits(0).says("make test");
    assert_eq!(project.lines("lib.py", "covered"), [1, 3, 5, 7]);
}

#[test]
fn a_django_project_is_tested_through_manage_py() {
    let tests = "import django.test\nfrom shop import lib\nclass T(django.test.SimpleTestCase):\n    \
                 def test_a(self): lib.a()\nclass U(django.test.SimpleTestCase):\n    def test_b(self): lib.b()\n";
    let project = Project::with(&[
        ("shop/__init__.py", ""),
        ("shop/lib.py", ABCD),
        ("shop/tests.py", tests),
    ]);
    project
        .plain("django-admin startproject website .")
        .exits(0);
    for command in ["run", "run -- python manage.py test --parallel 2"] {
        project.covlens(command).exits(0);
        assert_eq!(project.json("report")["tests"]["total"], 2);
        assert_eq!(project.tests_at("shop/lib.py:4"), ["test_b"]);
    }
}
