use super::{is_complete, outcomes, project, tested, tests_at};

#[test]
fn a_parent_is_credited_only_with_what_runs_outside_its_subtests() {
    let project = tested(
        &["os"],
        r#"func TestMain(m *testing.M) { D(); os.Exit(m.Run()) }
        func TestTop(t *testing.T) {
            t.Cleanup(func() { C() })
            t.Run("a b", func(t *testing.T) { A() })
            B()
        }"#,
    );
    project.covlens("run").exits(0);
    assert_eq!(project.tests_at("m.go:2"), ["example.com/m.TestTop/a_b"]);
    assert_eq!(tests_at(&project, "m.go:3"), ["TestTop"]);
    assert_eq!(tests_at(&project, "m.go:4"), ["TestTop"]);
    assert_eq!(tests_at(&project, "m.go:5"), [""; 0]);
    assert_eq!(project.lines("m.go", "covered"), [2, 3, 4, 5]);
    assert!(is_complete(&project));
}

#[test]
fn tests_examples_and_fuzz_seeds_have_outcomes_and_messages() {
    let project = tested(
        &["fmt", "time"],
        r#"func TestFails(t *testing.T) { t.Log("noise"); t.Errorf("got\t%d", A()); t.Fatal("stop") }
        func TestSkips(t *testing.T) { t.Skip("not today") }
        func TestSlow(t *testing.T) { time.Sleep(50 * time.Millisecond) }
        func FuzzB(f *testing.F) { f.Add(1); f.Fuzz(func(t *testing.T, n int) { B() }) }
        func ExampleC() {
            fmt.Println(C())
            // Output: 4
        }"#,
    );
    project.covlens("run").exits(1);
    let expected = [
        "ExampleC failed",
        "FuzzB passed",
        "FuzzB/seed#0 passed",
        "TestFails failed",
        "TestSkips skipped",
        "TestSlow passed",
    ];
    assert_eq!(outcomes(&project), expected);
    let tests = project.tests("tests");
    let test = |name| &tests[&format!("example.com/m.{name}")];
    assert_eq!(test("TestFails")["message"], "got\t1\nstop");
    assert_eq!(test("TestSkips")["message"], "not today");
    assert_eq!(test("ExampleC")["message"], "got:\n3\nwant:\n4");
    assert!(test("TestSlow")["duration_ms"].as_f64().unwrap() >= 50.0);
    assert_eq!(tests_at(&project, "m.go:3"), ["FuzzB/seed#0"]);
    assert_eq!(tests_at(&project, "m.go:4"), ["ExampleC"]);
    assert!(is_complete(&project));
}

#[test]
fn a_repeated_test_has_an_occurrence_for_each_run() {
    let project = tested(&[], "func TestA(t *testing.T) { A() }");
    project.covlens("run -- go test -count=3").exits(0);
    let tests = project.json("tests m.go:2");
    assert_eq!(tests["tests"].as_array().unwrap().len(), 3);
}

#[test]
fn a_synctest_bubble_is_part_of_its_test() {
    let project = tested(
        &["testing/synctest"],
        r#"func TestA(t *testing.T) { synctest.Test(t, func(t *testing.T) { A() }); B() }"#,
    );
    project.covlens("run").exits(0);
    assert_eq!(outcomes(&project), ["TestA passed"]);
    assert_eq!(tests_at(&project, "m.go:2"), ["TestA"]);
    assert_eq!(tests_at(&project, "m.go:3"), ["TestA"]);
}

#[test]
fn a_child_process_counts_for_the_test_that_started_it() {
    let project = tested(
        &["os", "os/exec"],
        r#"func run(t *testing.T, child *exec.Cmd) {
            if output, err := child.CombinedOutput(); err != nil { t.Fatal(err, string(output)) }
        }
        func TestItself(t *testing.T) {
            if os.Getenv("CHILD") != "" { A(); os.Exit(0) }
            child := exec.Command(os.Args[0], "-test.run=Itself")
            child.Env = []string{"CHILD=1"}
            run(t, child)
        }
        func TestGoRun(t *testing.T) { run(t, exec.Command("go", "run", "./tool")) }
        func TestPython(t *testing.T) { run(t, exec.Command("python3", "script.py")) }"#,
    );
    project.write("tool/main.go", "package main\nfunc main() { println() }");
    project.write("script.py", "print()");
    project.covlens("run -- go test ./...").exits(0);
    assert_eq!(tests_at(&project, "m.go:2"), ["TestItself"]);
    assert_eq!(tests_at(&project, "tool/main.go:2"), ["TestGoRun"]);
    assert_eq!(tests_at(&project, "script.py:1"), ["TestPython"]);
    assert_eq!(outcomes(&project).len(), 3);
}

#[test]
fn a_go_program_counts_for_the_python_test_that_started_it() {
    let test =
        "import subprocess\ndef test_go():\n    subprocess.run(['go', 'run', '.'], check=True)";
    let project = project(&[
        ("main.go", "package main\nfunc main() { println() }"),
        ("helper.py", "x = 1"),
        ("test_it.py", test),
    ]);
    project.covlens("run -- python3 -m pytest").exits(0);
    assert_eq!(project.tests_at("main.go:2"), ["test_go"]);
}

#[test]
fn the_result_cache_neither_serves_a_recording_nor_keeps_one() {
    let project = tested(&[], "func TestA(t *testing.T) { A() }");
    project.covlens("run").exits(0);
    let plain = project.plain("go test ./...").exits(0);
    assert!(!plain.stdout.contains("(cached)"));
    project.covlens("run").exits(0);
    assert_eq!(tests_at(&project, "m.go:2"), ["TestA"]);
    project.plain("go test ./...").prints("(cached)");
}
