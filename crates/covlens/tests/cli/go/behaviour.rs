use std::fs;

use serde_json::json;

use super::{project, runs_the_same, runs_the_same_with, tested, tests_at};
use crate::support::repository;

#[test]
fn trap_programs_print_the_same_with_and_without_probes() {
    let traps = fs::read_dir(repository().join("crates/covlens/tests/traps/go")).unwrap();
    let traps: Vec<_> = traps.map(|entry| entry.unwrap().path()).collect();
    assert!(!traps.is_empty());
    for trap in traps {
        let name = trap.file_name().unwrap().to_str().unwrap();
        let project = project(&[(name, &fs::read_to_string(&trap).unwrap())]);
        runs_the_same(&project, &format!("go run {name}")).exits(0);
        assert_eq!(project.json("report")["skipped"], json!([]), "{name}");
        assert!(!project.lines(name, "covered").is_empty(), "{name}");
        runs_the_same_with("--paths", &project, &format!("go run {name}"));
        assert_eq!(project.json("report")["skipped"], json!([]), "{name}");
    }
}

#[test]
fn package_variables_are_initialised_in_the_same_order() {
    let project = project(&[
        (
            "a.go",
            "package main\nimport \"fmt\"\nvar a = late()\nvar b, _ = fmt.Println(\"b\")\nfunc main() {}",
        ),
        (
            "z.go",
            "package main\nimport \"fmt\"\nfunc late() int { fmt.Println(\"a\"); return 1 }",
        ),
    ]);
    runs_the_same(&project, "go run .").prints("a\nb\n");
    assert_eq!(project.lines("z.go", "covered"), [3]);
}

#[test]
fn a_byte_order_mark_and_carriage_returns_move_no_line() {
    let source = "\u{feff}package main\r\n/* \r */\r\nfunc main() {\r\n\tprintln(`a\r\nb`)\r\n}";
    let project = project(&[("main.go", source)]);
    runs_the_same(&project, "go run .").exits(0);
    assert_eq!(project.lines("main.go", "covered"), [4]);
}

#[test]
fn compile_errors_and_vet_findings_read_as_before() {
    let project = tested(&[], "func TestA(t *testing.T) { A() }");
    project.write("x.go", "package m\nfunc X() int { return missing }\n");
    runs_the_same(&project, "go test ./...").exits(1);
    project.write(
        "x.go",
        "package m\nfunc X(n int) bool { return n != 1 || n != 2 }\n",
    );
    runs_the_same(&project, "go test ./...").exits(1);
    runs_the_same(&project, "go vet ./...").exits(1);
}

#[test]
fn a_package_that_probes_would_break_runs_without_them_and_says_so_each_time() {
    let source =
        "package main\nfunc main() {\n\t_covlens := 1\n\tprintln(_covlens)\n\tprintln()\n}\n";
    let project = project(&[("main.go", source)]);
    for _ in 0..2 {
        runs_the_same(&project, "go run .").exits(0);
        let reason = &project.json("report")["skipped"][0]["reason"];
        assert_eq!(reason, "its package does not compile with probes");
    }
}

#[test]
fn gos_own_coverage_is_unchanged_and_ours_is_still_recorded() {
    let project = tested(&[], "func TestSign(t *testing.T) { Sign(0) }");
    let sign = "package m\nfunc Sign(n int) int {\n\tif n < 0 {\n\t\treturn -1\n\t} else if n > 0 {\n\t\treturn 1\n\t}\n\treturn 0\n}\n";
    project.write("sign.go", sign);
    for (mode, flags) in [("set", ""), ("atomic", ""), ("set", "--paths")] {
        let command = format!("go test -covermode={mode} -coverprofile=profile");
        project.plain(&command).exits(0);
        let plain = fs::read_to_string(project.root.join("profile")).unwrap();
        project
            .covlens(&format!("run {flags} -- {command}"))
            .exits(0);
        let recorded = fs::read_to_string(project.root.join("profile")).unwrap();
        assert_eq!(recorded, plain);
        assert_eq!(project.lines("sign.go", "covered"), [3, 5, 8]);
        assert_eq!(tests_at(&project, "sign.go:8"), ["TestSign"]);
    }
}
