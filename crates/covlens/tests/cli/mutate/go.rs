use std::fs;

use super::{Report, mutate};
use crate::go::project;
use crate::support::Project;

/// A module with the source `m.go`, and tests that import `testing` and `imports`.
fn module(source: &str, imports: &[&str], tests: &str) -> Project {
    let imports: String = imports.iter().map(|it| format!("; {it:?}")).collect();
    let tests = format!("package m\nimport (\"testing\"{imports})\n{tests}\n");
    project(&[
        ("m.go", &format!("package m\n{source}\n")),
        ("m_test.go", &tests),
    ])
}

/// Returns the report, and how often the command ran after it was recorded.
fn mutate_counting_runs(project: &Project, flags: &str) -> (Report, usize) {
    let command = format!("run -- sh -c 'echo >> ../runs; go test {flags} ./...'");
    project.covlens(&command).exits(0);
    let runs = project.root.join("../runs");
    fs::write(&runs, "").unwrap();
    let report = mutate(project, "--jobs 1");
    (report, fs::read(runs).unwrap().len())
}

#[test]
fn verdicts_are_those_of_real_edits_after_one_build_even_in_an_old_module() {
    let source = r#"import "time"
        type Unit string
        var units = []Unit{"s"}
        func Wait(tries []int, limit float64) (time.Duration, error) {
            pause := 2 * time.Second
            half := limit / 2
            for i := 0; i < len(tries) && half > 1; i++ {
                pause += time.Duration(tries[i])
            }
            return pause, nil
        }
        func Name(n uint8) (name Unit) {
            switch rest := n % 3; rest {
            case 1:
                name = units[0]
            case 2:
            }
            return name
        }"#;
    let tests = r#"func TestAll(t *testing.T) {
            if pause, _ := Wait([]int{3}, 8); pause != 2000000003 { t.Error(pause) }
            if Name(1) == "" { t.Error() }
        }"#;
    let project = module(source, &[], tests);
    project.write("go.mod", "module example.com/m\n\ngo 1.15\n");
    let (report, runs) = mutate_counting_runs(&project, "");
    assert_eq!(runs, 1);
    assert_eq!(report.giving("half := limit / 3").status(), "Survived");
    assert_eq!(
        report.giving("2 / time.Second").killer(),
        "example.com/m.TestAll"
    );
    assert_eq!(report.with_status("CompileError"), ["15: 1 => 2"]);
    report.agrees_with_real_edits(&project, "go test");
}

#[test]
fn an_edit_that_the_compiler_or_vet_refuses_is_neither_killed_nor_survived() {
    let source = r#"const (first = iota + 1; second)
        var sizes [second]int
        func Join(a, b string) string { both := a + b; return both }
        func IsSmall(n int) bool { return n == first || n == second }
        func Last() int { return sizes[1] }"#;
    let tests = r#"func TestAll(t *testing.T) { Join("a", "b"); IsSmall(3); Last() }"#;
    let report = mutate(&module(source, &[], tests), "");
    assert!(report.giving("a - b").reason().contains("not defined"));
    assert!(report.giving("sizes[2]").reason().contains("out of bounds"));
    assert!(report.giving("first && n").reason().contains("suspect and"));
    assert_eq!(report.giving("_ = both").status(), "Survived");
}

#[test]
fn an_edited_constant_is_built_and_never_answered_from_the_cache() {
    let source = r#"const a, b, c = 1, 2, 7
        func Sizes() map[int]int { return map[int]int{a: b, b: b} }"#;
    let tests = "func TestC(t *testing.T) { if Sizes(); c != 7 { t.Error() } }";
    for flags in ["", "-cover"] {
        let project = module(source, &[], tests);
        project
            .covlens(&format!("run -- go test {flags} ./..."))
            .exits(0);
        let report = mutate(&project, "");
        assert!(report.giving("2, 2, 7").reason().contains("duplicate key"));
        assert_eq!(report.giving("1, 3, 7").status(), "Survived");
        assert_eq!(report.giving("1, 2, 8").killer(), "example.com/m.TestC");
        project.plain(&format!("go test {flags} ./...")).exits(0);
    }
}

#[test]
fn mutants_are_on_in_initialisers_caches_and_children_and_leave_nothing_behind() {
    let source = r#"import "sync"
        var start = 10
        var once sync.Once
        var cached int
        func Cached() int { once.Do(func() { cached = 20 }); return cached }
        func InChild() int { return 30 }
        func Spare() int { return 40 }"#;
    let tests = r#"func TestStart(t *testing.T) { if start != 10 { t.Error() } }
        func TestFills(t *testing.T) { Cached(); Spare() }
        func TestUses(t *testing.T) { if Cached() != 20 { t.Error() } }
        func TestChild(t *testing.T) {
            if os.Getenv("CHILD") != "" { os.Exit(InChild()) }
            child := exec.Command(os.Args[0], "-test.run=TestChild")
            child.Env = []string{"CHILD=1"}
            if child.Run(); child.ProcessState.ExitCode() != 30 { t.Error() }
        }"#;
    let (report, runs) = mutate_counting_runs(&module(source, &["os", "os/exec"], tests), "");
    assert_eq!(runs, 1);
    let killers = ["= 11", "= 21", "return 31"].map(|it| report.giving(it).killer().to_owned());
    let expected = ["TestStart", "TestUses", "TestChild"].map(|it| format!("example.com/m.{it}"));
    assert_eq!(killers, expected);
    assert_eq!(report.with_status("Survived"), ["8: 40 => 41"]);
}

#[test]
fn endless_loops_deadlocks_panics_and_exits_are_told_apart() {
    let source = r#"import "os"
        func Drain(n int) { for n != 0 { n-- } }
        func Finish(done chan int) { close(done) }
        func First(all []int) { use(all[0]) }
        func Check(ok bool) { if !ok { os.Exit(0) } }
        func use(int) {}"#;
    let tests = r#"func TestDrain(t *testing.T) { Drain(3) }
        func TestFinish(t *testing.T) { done := make(chan int); Finish(done); <-done }
        func TestFirst(t *testing.T) { First([]int{1}) }
        func TestCheck(t *testing.T) { Check(true) }"#;
    let report = mutate(&module(source, &[], tests), "--timeout 600");
    assert_eq!(
        report.with_status("Timeout"),
        ["3: n-- => ", "3: -- => ++", "4: close(done) => "]
    );
    assert!(report.giving("n++").reason().contains("steps"));
    assert_eq!(report.giving("all[1]").killer(), "example.com/m.TestFirst");
    assert_eq!(report.giving("if ok").killer(), "example.com/m.TestCheck");
}

#[test]
fn of_a_large_table_only_the_rows_that_reach_a_mutant_run_unless_they_need_the_others() {
    let source = "func Alone() int { return 10 }\nfunc Late() int { return 20 }";
    let tests = r#"func table(t *testing.T, row func(t *testing.T, n int)) {
            for n := range 20 {
                t.Run("", func(t *testing.T) { time.Sleep(time.Millisecond); row(t, n) })
            }
        }
        func TestRows(t *testing.T) {
            table(t, func(t *testing.T, n int) {
                if n == 19 && Alone() != 10 { t.Error() }
                if n == 0 {
                    log, _ := os.OpenFile("../rows", os.O_APPEND|os.O_WRONLY|os.O_CREATE, 0o666)
                    log.WriteString(".")
                }
            })
        }
        func TestSteps(t *testing.T) {
            done := 0
            table(t, func(t *testing.T, n int) {
                if done++; n == 19 && Late() < 40-done { t.Error() }
            })
        }"#;
    let project = module(source, &["os", "time"], tests);
    let (report, runs) = mutate_counting_runs(&project, "");
    assert_eq!(report.giving("11").killer(), "example.com/m.TestRows/#19");
    assert_eq!(report.giving("21").status(), "Survived");
    assert_eq!(runs, 1);
    let in_recording_and_survey = "..";
    assert_eq!(
        fs::read_to_string(project.root.join("../rows")).unwrap(),
        in_recording_and_survey
    );
}

#[test]
fn a_subtest_notices_what_the_one_before_it_has_left() {
    let tests = r#"func TestSteps(t *testing.T) {
            var saved int
            t.Run("save", func(t *testing.T) { saved = Get() })
            t.Run("check", func(t *testing.T) { if saved != 10 { t.Error() } })
        }"#;
    let report = mutate(&module("func Get() int { return 10 }", &[], tests), "");
    assert_eq!(
        report.giving("11").killer(),
        "example.com/m.TestSteps/check"
    );
}

#[test]
fn the_commands_flags_hold_and_code_keeps_its_place_in_the_file() {
    let source = r#"import "runtime"
        func Place(n int) (file string, line int) {
            use(n,
                n+n)
            _, file, line, _ = runtime.Caller(here)
            return
        }
        var here int
        func use(...int) {}"#;
    let tests = r#"func TestSkipped(t *testing.T) { Place(1); t.Error() }"#;
    let project = module(source, &[], tests);
    let tagged = r#"//go:build extra
        package m
        import ("path/filepath"; "testing")
        func TestPlace(t *testing.T) {
            t.Parallel()
            file, line := Place(1)
            if filepath.Base(file) != "m.go" || line < 5 || line > 6 { t.Error(file, line) }
        }"#;
    project.write("tagged_test.go", tagged);
    let (report, runs) = mutate_counting_runs(&project, "-tags=extra -cover -skip=Skipped");
    assert_eq!(runs, 1);
    assert_eq!(report.with_status("Survived").len(), 2);
    assert_eq!(
        report.giving("if false").killer(),
        "example.com/m.TestPlace"
    );
}

#[test]
fn a_test_is_spared_where_the_mutant_would_give_it_the_same_value() {
    let tests = r#"func TestFar(t *testing.T) {
            if IsLess(1, 5) {
                log, _ := os.OpenFile("../passes", os.O_APPEND|os.O_WRONLY|os.O_CREATE, 0o666)
                log.WriteString(".")
            }
        }"#;
    let project = module(
        "func IsLess(a, b int) bool { return a < b }",
        &["os"],
        tests,
    );
    let (report, _) = mutate_counting_runs(&project, "");
    assert_eq!(report.with_status("Survived"), ["2: < => <=", "2: < => >="]);
    let in_recording_and_survey = "..";
    assert_eq!(
        fs::read_to_string(project.root.join("../passes")).unwrap(),
        in_recording_and_survey
    );
}

#[test]
fn cold_trials_that_get_in_each_others_way_kill_nothing() {
    let source = r#"const A, B, C, D = "a", "b", "c", "d"
        func All() []string { return []string{A, B, C, D} } // covlens: no-mutate"#;
    // Only a mutant holds the folder for long, so that no control shows the clash.
    let tests = r#"func TestAll(t *testing.T) {
            if strings.Join(All(), "") == "abcd" { return }
            if err := os.Mkdir("../held", 0o777); err != nil { t.Fatal(err) }
            time.Sleep(2 * time.Second)
            os.Remove("../held")
        }"#;
    let project = module(source, &["os", "strings", "time"], tests);
    project.covlens("run -- go test ./...").exits(0);
    let report = mutate(&project, "--jobs 2");
    assert_eq!(report.with_status("Killed"), [""; 0]);
    assert_eq!(report.with_status("Survived").len(), 4);
}

#[test]
fn a_panic_in_a_subtest_that_only_runs_as_a_sibling_needs_no_build() {
    let source = "func Pick(all []int) int { return all[len(all)-1] }";
    let tests = r#"func TestPick(t *testing.T) {
            t.Run("slow", func(t *testing.T) { time.Sleep(50 * time.Millisecond); Pick([]int{1}) })
            t.Run("quick", func(t *testing.T) { Pick([]int{1, 2}) })
        }"#;
    let project = module(source, &["time"], tests);
    let (report, runs) = mutate_counting_runs(&project, "");
    assert_eq!(
        report.giving("len(all)+1").killer(),
        "example.com/m.TestPick/slow"
    );
    assert_eq!(runs, 1);
}
