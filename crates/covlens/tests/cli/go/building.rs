use std::os::unix::fs::symlink;

use super::{ABCD, MODULE, is_complete, project, runs_the_same, tested, tests_at, with_go};
use crate::support::{MAIN_PYTHON, Project, python_environment};

const PROGRAM: (&str, &str) = ("main.go", "package main\nfunc main() { println(1) }\n");
const TAGGED_TEST: (&str, &str) = (
    "m_test.go",
    "//go:build slow\n\npackage m\nimport \"testing\"\nfunc TestA(*testing.T) { A() }",
);

#[test]
fn a_built_program_runs_alone_and_is_recorded_later() {
    let project = project(&[PROGRAM]);
    project.covlens("run -- go build -o app").exits(0);
    runs_the_same(&project, "./app").exits(0);
    assert_eq!(project.lines("main.go", "covered"), [2]);
    let output = project.covlens("run --counts -- ./app");
    output.says("built without --counts");

    project.write("main.go", "package main\nfunc main() { println(2) }\n");
    project.covlens("run -- ./app").exits(0);
    assert_eq!(project.lines("main.go", "missed"), [2]);
    assert_eq!(project.json("report")["skipped"][0]["path"], "main.go");
}

#[test]
fn a_build_for_another_system_still_works() {
    let project = project(&[PROGRAM]);
    let output = project.covlens("run -- env GOOS=windows go build -o app.exe");
    output.exits(0);
    assert!(project.root.join("app.exe").exists());
}

#[test]
fn the_users_own_flags_hold_and_paths_may_have_spaces() {
    let files = [MODULE, ABCD, TAGGED_TEST, ("my tmp/.keep", "")];
    let mut project = with_go(Project::named("my project", &files));
    let temporary = project.root.join("my tmp").display().to_string();
    project.env.insert("TMPDIR", temporary);
    project.env.insert("GOFLAGS", "-tags=slow".to_owned());
    project.covlens("run").exits(0);
    assert_eq!(tests_at(&project, "m.go:2"), ["TestA"]);
}

#[test]
fn the_users_own_overlay_and_tool_wrapper_hold() {
    let mut project = project(&[
        ("main.go", "package main\nfunc main() { other() }"),
        ("other.go", "package main\nfunc other() { println(`disk`) }"),
        (
            "other.txt",
            "package main\nfunc other() { println(`overlay`) }",
        ),
        ("overlay.json", r#"{"Replace": {"other.go": "other.txt"}}"#),
        ("wrap.sh", "touch \"$0.ran\"; exec \"$@\""),
    ]);
    let wrapper = project.root.join("wrap.sh");
    let flags = format!("-overlay=overlay.json '-toolexec=sh {}'", wrapper.display());
    project.env.insert("GOFLAGS", flags);
    project
        .covlens("run -- go run .")
        .exits(0)
        .says("overlay\n");
    assert!(project.root.join("wrap.sh.ran").exists());
    assert_eq!(project.lines("main.go", "covered"), [2]);
    assert_eq!(project.json("report")["skipped"][0]["path"], "other.go");
}

#[test]
fn tests_are_recorded_behind_make_even_if_it_replaces_goflags() {
    let makefile = "test:\n\tgo build $(GOFLAGS) ./...\n\tGOFLAGS=-tags=slow go test ./...\n";
    let project = project(&[ABCD, TAGGED_TEST, ("Makefile", makefile)]);
    project.covlens("run -- make test").exits(0);
    assert_eq!(tests_at(&project, "m.go:2"), ["TestA"]);
}

#[test]
fn a_project_that_is_reached_through_a_link_is_recorded() {
    let mut project = tested(&[], "func TestA(t *testing.T) { A() }");
    let link = project.root.with_file_name("link");
    symlink(&project.root, &link).unwrap();
    project.env.insert("PWD", link.display().to_string());
    project.covlens("run").exits(0);
    assert_eq!(tests_at(&project, "m.go:2"), ["TestA"]);
}

#[test]
fn a_toolchain_in_the_module_cache_can_be_used() {
    let mut project = tested(&[], "func TestA(t *testing.T) { A() }");
    let real_root = project.plain("go env GOROOT").stdout;
    let cache = project.root.with_file_name("modules");
    std::fs::create_dir(&cache).unwrap();
    symlink(real_root.trim(), cache.join("toolchain")).unwrap();
    project.env.extend([
        ("GOMODCACHE", cache.display().to_string()),
        ("GOROOT", cache.join("toolchain").display().to_string()),
    ]);
    for command in ["run", "run -- sh -c 'go test'"] {
        project.covlens(command).exits(0);
        assert_eq!(tests_at(&project, "m.go:2"), ["TestA"]);
    }
}

#[test]
fn a_source_that_a_script_rewrites_is_built_as_it_now_is_and_listed() {
    let project = project(&[PROGRAM]);
    let output = project.covlens("run -- sh -c 'sed -i s/1/22/ main.go; go run .'");
    output.exits(0).says("22\n");
    let skipped = &project.json("report")["skipped"][0];
    assert_eq!(skipped["reason"], "it changed during the run");
}

#[test]
fn a_source_that_changes_unseen_makes_the_record_incomplete() {
    let project = project(&[PROGRAM]);
    let output = project.covlens("run -- sh -c 'go run .; echo >>main.go'");
    output.exits(0).says("main.go changed during the run");
    assert!(!is_complete(&project));
}

#[test]
fn another_language_is_recorded_where_go_is_not_installed() {
    let mut project = project(&[PROGRAM, ("script.py", "print()")]);
    let python_only = python_environment(MAIN_PYTHON)
        .join("bin")
        .display()
        .to_string();
    project.env.insert("PATH", python_only);
    project.covlens("run -- python3 script.py").exits(0);
    assert_eq!(project.lines("script.py", "covered"), [1]);
}
