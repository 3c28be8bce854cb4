use super::{is_complete, outcomes, project, tested, tests_at};

#[test]
fn hits_outlast_any_end_of_a_test() {
    let endings = [
        ("os.Exit(3)", "TestB interrupted"),
        ("panic(`boom`)", "TestB failed"),
        ("time.Sleep(time.Hour)", "TestB interrupted"),
        (
            "syscall.Kill(os.Getpid(), 15); select {}",
            "TestB interrupted",
        ),
    ];
    for (ending, outcome) in endings {
        let tests = format!(
            "var _, _, _ = os.Exit, time.Sleep, syscall.Kill
            func TestA(t *testing.T) {{ A() }}
            func TestB(t *testing.T) {{ B(); {ending} }}
            func TestC(t *testing.T) {{ C() }}"
        );
        let project = tested(&["os", "syscall", "time"], &tests);
        project.covlens("run -- go test -timeout=2s").exits(1);
        assert_eq!(outcomes(&project), ["TestA passed", outcome]);
        assert_eq!(tests_at(&project, "m.go:3"), ["TestB"]);
        assert!(!is_complete(&project), "{ending}");
    }
}

#[test]
fn a_package_whose_tests_never_start_makes_the_record_incomplete() {
    let causes = [
        ("var _ = missing", "failed to build"),
        ("import _ \"example.com/m/missing\"", "failed to build"),
        ("func {", "failed to build"),
        (
            "func TestMain(*testing.M) { panic(1) }",
            "before its tests began",
        ),
    ];
    let project = tested(&[], "func TestA(t *testing.T) { A() }");
    for (code, gap) in causes {
        let file = format!("package p\nimport \"testing\"\n{code}\nfunc TestP(*testing.T) {{}}");
        project.write("p/p_test.go", file);
        project.covlens("run").exits(1).says(gap);
        assert_eq!(tests_at(&project, "m.go:2"), ["TestA"]);
        assert!(!is_complete(&project), "{code}");
    }
}

#[test]
fn stopping_at_the_first_failure_makes_the_record_incomplete() {
    let tests = "func TestA(t *testing.T) { t.Error(A()) }\nfunc TestB(t *testing.T) {}";
    let project = tested(&[], tests);
    let output = project.covlens("run -- go test -failfast");
    output.exits(1).says("-failfast ended the tests");
}

#[test]
fn an_exit_during_initialisation_keeps_its_hits() {
    let source = "package main\nimport \"os\"\nvar _ = func() int { os.Exit(0); return 1 }()\nfunc main() {}";
    let project = project(&[("main.go", source)]);
    project.covlens("run -- go run .").exits(0);
    assert_eq!(project.lines("main.go", "partial"), [3]);
}
