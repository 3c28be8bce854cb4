//! Changed lines, second runs and shards.

use std::collections::BTreeSet;

use super::{ADULT, ADULT_TEST, Report, adult, mutate};
use crate::diff::on_topic;
use crate::support::Project;

const PRICE_TEST: &str = "def test_price():\n    assert lib.with_fee(1) == 3\n";

fn verdicts(report: &Report) -> BTreeSet<String> {
    let mutants = report.mutants().into_iter();
    mutants
        .map(|it| format!("{} {}", it.id(), it.status()))
        .collect()
}

fn count_on_line(report: &Report, line: usize) -> usize {
    report
        .mutants()
        .iter()
        .filter(|it| it.line() == line)
        .count()
}

#[test]
fn only_changed_lines_are_mutated_and_no_change_passes_the_gate() {
    let project = on_topic(adult());
    (project
        .covlens("mutate --changed --fail-under 100")
        .exits(0))
    .prints("nothing to mutate");
    project.write("lib.py", ADULT.replace("18", "21"));
    let report = mutate(&project, "--changed --base main");
    assert!(report.mutants().iter().all(|it| it.line() == 2));
    assert_eq!(report.giving("age < 21").status(), "Killed");
}

#[test]
fn a_second_run_starts_no_test_even_after_a_new_recording() {
    let project = adult();
    let first = mutate(&project, "");
    project.covlens("run").exits(0);
    let second = project.covlens("mutate").exits(0);
    assert!(
        !second.stderr.contains("mutants to try"),
        "{}",
        second.stderr
    );
    assert_eq!(verdicts(&mutate(&project, "")), verdicts(&first));
    assert_eq!(mutate(&project, "--afresh").0["reused"], 0);
}

#[test]
fn a_new_test_gets_a_go_at_the_survivors_that_it_reaches() {
    let project = adult();
    let first = mutate(&project, "");
    let on_the_edge = "def test_edge():\n    assert lib.is_adult(18)\n";
    project.write("test_lib.py", format!("{ADULT_TEST}{on_the_edge}"));
    let second = mutate(&project, "");
    assert_eq!(second.giving("age > 18").killer(), "test_lib.py::test_edge");
    let survivors = first.with_status("Survived").len();
    assert_eq!(second.0["reused"], first.mutants().len() - survivors);
}

#[test]
fn a_kill_is_tried_again_once_its_test_is_weakened_or_gone() {
    for (test, status) in [
        ("def test_price():\n    lib.with_fee(1)\n", "Survived"),
        ("", "NoCoverage"),
    ] {
        let project = adult();
        project.write("test_lib.py", format!("{ADULT_TEST}{PRICE_TEST}"));
        assert_eq!(mutate(&project, "").giving("price - 2").status(), "Killed");
        project.write("test_lib.py", format!("{ADULT_TEST}{test}"));
        assert_eq!(mutate(&project, "").giving("price - 2").status(), status);
    }
}

#[test]
fn an_edit_voids_the_verdicts_of_the_tests_that_it_affects_and_no_others() {
    let source = format!("{ADULT}def total(price):\n    return with_fee(price)\n");
    let test = format!("{ADULT_TEST}def test_total():\n    assert lib.total(1) == 3\n");
    let project = Project::with(&[("lib.py", &source), ("test_lib.py", &test)]);
    assert_eq!(mutate(&project, "").giving("price - 2").status(), "Killed");

    project.write(
        "lib.py",
        source.replace("return with_fee(price)", "with_fee(price); return 3"),
    );
    let report = mutate(&project, "");
    assert_eq!(report.giving("price - 2").status(), "Survived");
    assert_eq!(report.0["reused"], count_on_line(&report, 2));
}

#[test]
fn verdicts_on_other_files_are_kept_for_later() {
    let project = adult();
    project.write("other.py", "def twice(x):\n    return x * 2\n");
    let of_lib = mutate(&project, "lib.py");
    assert!(
        mutate(&project, "other.py")
            .mutants()
            .iter()
            .all(|it| it.path == "other.py")
    );
    assert_eq!(
        mutate(&project, "lib.py").0["reused"],
        of_lib.mutants().len()
    );
}

/// Each on a machine of its own. Returns their mutants, and a project that has their exports.
fn shards(sources: [&str; 3]) -> (Vec<BTreeSet<String>>, Project) {
    let gatherer = adult();
    let run = |(number, source): (u32, &str)| {
        let project = adult();
        project.write("lib.py", source);
        let report = mutate(&project, &format!("--shard {number}/3"));
        let export = gatherer.root.with_file_name(format!("{number}.cov"));
        project
            .covlens(&format!("export {}", export.display()))
            .exits(0);
        verdicts(&report)
    };
    ((1..).zip(sources).map(run).collect(), gatherer)
}

#[test]
fn shards_divide_the_mutants_evenly_and_their_exports_merge() {
    let (parts, project) = shards([ADULT; 3]);
    let whole = verdicts(&mutate(&adult(), ""));
    assert!(
        parts
            .iter()
            .all(|it| it.len().abs_diff(whole.len() / 3) <= 1)
    );
    assert_eq!(parts.iter().map(BTreeSet::len).sum::<usize>(), whole.len());

    (project.covlens("import ../1.cov ../3.cov").exits(0)).says("missing shard 2/3");
    (project.covlens("import --append ../2.cov").exits(0)).says("mutation score");
    let merged = mutate(&project, "");
    assert_eq!(verdicts(&merged), whole);
    assert_eq!(merged.0["reused"], whole.len());

    project.covlens("mutate --shard 1/2").exits(0);
    project.covlens("export ../half.cov").exits(0);
    (project.covlens("import ../half.cov ../2.cov").exits(2)).says("shards of different runs");
}

#[test]
fn shards_of_different_sources_are_refused() {
    let (_, project) = shards([ADULT, &ADULT.replace("18", "21"), ADULT]);
    (project
        .covlens("import ../1.cov ../2.cov ../3.cov")
        .exits(2))
    .says("different versions of lib.py");
}

#[test]
fn a_test_that_newly_reaches_a_survivor_gets_a_go_although_no_file_changed() {
    let mut project = adult();
    let optional =
        "import os\ndef test_edge():\n    assert 'EDGE' not in os.environ or lib.is_adult(18)\n";
    project.write("test_lib.py", format!("{ADULT_TEST}{optional}"));
    assert_eq!(mutate(&project, "").giving("age > 18").status(), "Survived");
    project.env.insert("EDGE", String::new());
    project.covlens("run").exits(0);
    assert_eq!(mutate(&project, "").giving("age > 18").status(), "Killed");
}

#[test]
fn a_mutant_that_ran_out_of_time_is_tried_again_with_more() {
    let source = "import time\ndef rest():\n    time.sleep(0 * 3)\n";
    let test = "import lib\ndef test_rest(): lib.rest()\n";
    let project = Project::with(&[("lib.py", source), ("test_lib.py", test)]);
    assert_eq!(
        mutate(&project, "--timeout 1.5").giving("1 * 3").status(),
        "Timeout"
    );
    assert_eq!(
        mutate(&project, "--timeout 60").giving("1 * 3").status(),
        "Survived"
    );
}

#[test]
fn a_wanted_file_that_the_record_lacks_is_named_and_stops_the_gate() {
    let project = on_topic(adult());
    project.write("other.py", "def one():\n    return 1\n");
    (project.covlens("run --source lib.py -- python3 -m pytest -q")).exits(0);
    for choice in ["lib.py other.py", "--changed"] {
        (project.covlens(&format!("mutate {choice} --fail-under 0")))
            .exits(2)
            .says("other.py:1: it lies outside the sources that were recorded");
    }
    (project.covlens("mutate lib.py --changed --fail-under 0")).exits(0);
}
