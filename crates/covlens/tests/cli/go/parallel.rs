use super::{outcomes, tested, tests_at};

const RENDEZVOUS: &str = "
var meet = make(chan bool)
func TestA(t *testing.T) { t.Parallel(); meet <- true; A(); meet <- true }
func TestB(t *testing.T) { t.Parallel(); <-meet; <-meet }";

#[test]
fn parallel_tests_take_turns_so_that_each_has_only_its_own_hits() {
    let project = tested(
        &["time"],
        r#"func slowly(f func() int) func(*testing.T) {
            return func(t *testing.T) { t.Parallel(); time.Sleep(20 * time.Millisecond); f() }
        }
        func TestA(t *testing.T) { slowly(A)(t) }
        func TestGroup(t *testing.T) {
            t.Parallel()
            t.Cleanup(func() { D() })
            t.Run("b", slowly(B))
            t.Run("c", slowly(C))
        }"#,
    );
    project.covlens("run -- go test -parallel=8").exits(0);
    assert_eq!(tests_at(&project, "m.go:2"), ["TestA"]);
    assert_eq!(tests_at(&project, "m.go:3"), ["TestGroup/b"]);
    assert_eq!(tests_at(&project, "m.go:4"), ["TestGroup/c"]);
    assert_eq!(tests_at(&project, "m.go:5"), ["TestGroup"]);
}

#[test]
fn tests_that_are_kept_parallel_share_their_hits() {
    let project = tested(&[], RENDEZVOUS);
    let output = project.covlens("run --keep-parallel -- go test -parallel=2 -timeout=5s");
    output.exits(0);
    assert_eq!(tests_at(&project, "m.go:2"), ["TestA", "TestB"]);
}

#[test]
fn tests_that_wait_for_each_other_get_to_finish_and_the_flag_is_named() {
    let project = tested(&[], RENDEZVOUS);
    let output = project.covlens("run -- go test -parallel=2");
    output.exits(0).says("--keep-parallel");
    assert_eq!(outcomes(&project), ["TestA passed", "TestB passed"]);
}

#[test]
fn taking_turns_does_not_make_tests_time_out() {
    let project = tested(
        &["time"],
        r#"func TestMany(t *testing.T) {
            for range 20 {
                t.Run("", func(t *testing.T) { t.Parallel(); time.Sleep(time.Second / 2); A() })
            }
        }"#,
    );
    let output = project.covlens("run -- go test -parallel=20 -timeout=6s");
    output.exits(0).says("--keep-parallel");
}

#[test]
fn probes_and_hooks_cause_no_race_report() {
    let project = tested(
        &["os/exec", "sync"],
        r#"func TestMany(t *testing.T) {
            for range 8 {
                t.Run("", func(t *testing.T) {
                    t.Parallel()
                    var group sync.WaitGroup
                    for range 4 {
                        group.Go(func() { t.Log(A()); t.Run("", func(*testing.T) { B() }) })
                    }
                    exec.Command("true").Run()
                    group.Wait()
                })
            }
        }"#,
    );
    for flags in ["", "--keep-parallel --counts"] {
        let output = project.covlens(&format!(
            "run {flags} -- go test -race -parallel=4 -count=5"
        ));
        output.exits(0);
        assert_eq!(project.lines("m.go", "covered"), [2, 3]);
    }
}

#[test]
fn taking_turns_hides_no_race_between_tests() {
    let project = tested(
        &["time"],
        "var shared int
        func race(t *testing.T) { t.Parallel(); time.Sleep(200 * time.Millisecond); shared += A() }
        func TestA(t *testing.T) { race(t) }
        func TestB(t *testing.T) { race(t) }",
    );
    let output = project.covlens("run --counts -- go test -race -parallel=2");
    output.exits(1).prints("DATA RACE");
}

#[test]
fn a_test_that_gives_up_waiting_for_another_has_the_flag_named() {
    let project = tested(
        &["time"],
        "var meet = make(chan bool)
        func wait(t *testing.T) {
            t.Parallel(); A()
            select { case meet <- true: case <-meet: case <-time.After(time.Second): t.Fail() }
        }
        func TestA(t *testing.T) { wait(t) }
        func TestB(t *testing.T) { wait(t) }",
    );
    project
        .covlens("run -- go test -parallel=2")
        .exits(1)
        .says("--keep-parallel");
}
