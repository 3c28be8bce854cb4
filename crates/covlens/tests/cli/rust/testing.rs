use serde_json::json;

use super::{ABCD, is_complete, project, recorded, tested};

const OF_EVERY_KIND: &str = "\
#[test] fn test_passes() { m::a(); }
#[test] fn test_fails() {
    assert_eq!(m::b(), 0);
}
#[test] fn test_gives_error() -> Result<(), u8> { Err(m::c()) }
#[test] #[should_panic(expected = \"boom\")] fn test_panics() { panic!(\"boom\") }
#[test] #[should_panic(expected = \"boom\")] fn test_panics_otherwise() { panic!(\"bang\") }
#[test] #[ignore] fn test_ignored() { m::d(); }
";

#[test]
fn each_test_has_its_outcome_and_its_own_hits() {
    let project = tested(OF_EVERY_KIND);
    project
        .covlens("run")
        .exits(101)
        .prints("2 passed; 3 failed; 1 ignored");
    let expected = [
        "test_fails failed",
        "test_gives_error failed",
        "test_ignored skipped",
        "test_panics passed",
        "test_panics_otherwise failed",
        "test_passes passed",
    ];
    assert_eq!(project.outcomes(), expected);
    assert_eq!(
        project.tests("tests")["test_fails"]["id"],
        "m::it::test_fails"
    );
    assert_eq!(project.tests_at("src/lib.rs:2"), ["test_fails"]);
    assert!(is_complete(&project));
    project.covlens("suspects").exits(0).prints("src/lib.rs:2");

    project.covlens("run -- cargo test").says("--no-fail-fast");
    assert!(!is_complete(&project));
}

#[test]
fn nextest_gives_the_same_record() {
    let project = tested(OF_EVERY_KIND);
    project
        .covlens("run -- cargo nextest run --no-fail-fast")
        .exits(100);
    assert_eq!(project.outcomes().len(), 5);
    assert_eq!(
        project.tests("tests")["test_fails"]["id"],
        "m::it::test_fails"
    );
    assert_eq!(project.tests_at("src/lib.rs:1"), ["test_passes"]);
    assert!(is_complete(&project));

    let flaky = "#[test] fn test_flaky() { assert_eq!(std::env::var(\"NEXTEST_ATTEMPT\").unwrap(), \"2\"); }";
    project.write("tests/it.rs", flaky);
    project
        .covlens("run -- cargo nextest run --retries 1")
        .exits(0);
    assert_eq!(project.outcomes(), ["test_flaky flaky"]);
}

#[test]
fn threads_and_children_count_for_the_test_that_started_them() {
    let project = tested(
        "\
use std::{process::Command, thread, time::Duration};
fn slowly(work: fn() -> u8) {
    thread::spawn(move || { thread::sleep(Duration::from_millis(50)); work() }).join().unwrap();
}
#[test] fn test_a() { slowly(m::a) }
#[test] fn test_b() { slowly(m::b) }
#[test] fn test_c() { Command::new(env!(\"CARGO_BIN_EXE_m\")).status().unwrap(); }
#[test] fn test_d() { Command::new(env!(\"CARGO_BIN_EXE_m\")).arg(\"d\").env_clear().status().unwrap(); }
",
    );
    let main =
        "fn main() { if std::env::args().len() > 1 { m::d(); std::process::abort() } m::c(); }";
    project.write("src/main.rs", main);
    project
        .covlens("run -- cargo test -- --test-threads 4")
        .exits(0);
    for (line, test) in (1..).zip(["test_a", "test_b", "test_c", "test_d"]) {
        assert_eq!(project.tests_at(&format!("src/lib.rs:{line}")), [test]);
    }
}

#[test]
fn tests_that_need_each_other_may_overlap() {
    let project = tested(
        "\
static BOTH: std::sync::Barrier = std::sync::Barrier::new(2);
#[test] fn test_a() { BOTH.wait(); m::a(); BOTH.wait(); }
#[test] fn test_b() { BOTH.wait(); BOTH.wait(); }
",
    );
    let command = "cargo test --test it -- --test-threads 2";
    project
        .covlens(&format!("run --keep-parallel -- {command}"))
        .exits(0);
    assert_eq!(project.tests_at("src/lib.rs:1"), ["test_a", "test_b"]);
    project
        .covlens(&format!("run -- {command}"))
        .exits(0)
        .says("share their hits");
}

#[test]
fn a_test_that_ends_the_program_keeps_its_hits_and_leaves_a_gap() {
    let project = recorded("#[test] fn test_exits() { m::a(); std::process::exit(0) }");
    assert_eq!(project.tests_at("src/lib.rs:1"), ["test_exits"]);
    assert!(!is_complete(&project));
}

#[test]
fn the_doctests_of_a_crate_are_one_test() {
    let library =
        format!("{ABCD}/// ```\n/// assert_eq!(m::b(), 2);\n/// ```\npub struct Shown;\n");
    let project = project(&[("src/lib.rs", &library)]);
    project.covlens("run").exits(0);
    assert_eq!(project.tests_at("src/lib.rs:2"), ["m::doctests"]);
    project.write("src/lib.rs", library.replace("(), 2", "(), 3"));
    project.covlens("run").exits(101);
    assert_eq!(project.outcomes(), ["m::doctests failed"]);

    project.write("src/lib.rs", ABCD);
    project.covlens("run").exits(0);
    assert_eq!(project.json("tests")["tests"], json!([]));
}

#[test]
fn nested_runs_and_fuzzing_can_be_left_out() {
    let mut project =
        tested("#[test] fn test_a() { m::a(); }\n#[test] fn test_fuzz_run() { panic!() }");
    project
        .env
        .insert("COVLENS_SKIP_NESTED_AND_FUZZING", "1".to_owned());
    project.covlens("run").exits(0);
    assert_eq!(project.outcomes(), ["test_a passed"]);
}
