//! `diff` and gates on imported records.

use serde_json::{Value, json};

use super::{ABC, import, lcov, ratio, sources, teamscale};
use crate::diff::on_topic;
use crate::support::Project;

/// With lines 2 and 5 of `lib.c` changed.
fn changed() -> Project {
    let project = on_topic(sources(&["lib.c", "other.c"]));
    project.write("lib.c", ABC.replace('1', "10").replace('2', "20"));
    project
}

#[test]
fn a_change_is_judged_by_the_imported_lines() {
    let project = changed();
    import(&project, "lcov.info", lcov("/ci/lib.c", &[2]));
    assert_eq!(project.json("diff")["lines"], ratio(1, 2));
    project.covlens("diff --fail-under 50").exits(0);
    project.covlens("diff --fail-under 51").exits(1);
}

#[test]
fn after_an_edit_hits_move_with_their_lines_and_gates_want_a_new_report() {
    let project = changed();
    import(&project, "lcov.info", lcov("lib.c", &[2, 5]));
    project.write(
        "lib.c",
        format!("// New.\n{}", ABC.replace('1', "10").replace('2', "21")),
    );
    let file = &project.json("diff")["files"][0];
    assert_eq!(
        [&file["covered_lines"], &file["missed_lines"]],
        [&json!([3]), &json!([6])]
    );
    for gate in ["diff --fail-under 1", "report --fail-under 1"] {
        project.covlens(gate).exits(2).says("import a new report");
    }
}

#[test]
fn a_change_to_a_file_whose_path_was_ambiguous_does_not_pass() {
    let project = on_topic(sources(&["a/lib.c", "b/lib.c"]));
    project.write("a/lib.c", ABC.replace('1', "10"));
    import(&project, "lcov.info", lcov("lib.c", &[2]));
    (project.covlens("diff --fail-under 1").exits(2)).says("cannot judge the change to a/lib.c");
}

#[test]
fn a_summary_stays_a_summary() {
    let project = changed();
    let file = json!({"path": "/ci/lib.c", "coveredLines": 2, "executableLines": 3});
    let targets =
        json!([{"name": "App", "coveredLines": 2, "executableLines": 3, "files": [file]}]);
    let report = json!({"coveredLines": 2, "executableLines": 3, "targets": targets});
    import(&project, "xccov.json", report.to_string());

    let report = project.json("report");
    assert_eq!(report["totals"]["lines"], ratio(2, 3));
    assert_eq!(report["totals"]["branches"], Value::Null);
    assert!(project.lines("lib.c", "covered").is_empty());
    assert!(
        !project
            .covlens("report --format lcov")
            .stdout
            .contains("DA:")
    );
    project.covlens("report --fail-under 66").exits(0);
    project.covlens("report --fail-under 67").exits(1);
    (project.covlens("diff --fail-under 1").exits(2)).says("cannot judge the change to lib.c");
}

#[test]
fn a_report_of_only_the_lines_that_ran_passes_no_gate_alone() {
    let project = changed();
    import(&project, "testwise.json", teamscale("test_a"));
    (project.covlens("report --fail-under 1").exits(2)).says("only the lines that ran");
    project.covlens("diff --fail-under 1").exits(2);

    import(&project, "lcov.info --append", lcov("lib.c", &[]));
    project.covlens("report --fail-under 33").exits(0);
    project.covlens("diff --fail-under 51").exits(1);
}

#[test]
fn such_a_report_passes_no_change_to_a_file_that_never_ran() {
    let project = on_topic(sources(&["lib.c", "other.c"]));
    project.write("other.c", ABC.replace('1', "10"));
    import(&project, "testwise.json", teamscale("test_a"));
    (project.covlens("diff --fail-under 1").exits(2)).says("cannot judge the change to other.c");
}

#[test]
fn under_its_own_label_such_a_report_misses_the_lines_that_others_list() {
    let project = changed();
    import(&project, "testwise.json --label unit", teamscale("test_a"));
    import(
        &project,
        "lcov.info --label system --append",
        lcov("lib.c", &[5]),
    );
    assert_eq!(
        project.json("report --label unit")["totals"]["lines"],
        ratio(1, 3)
    );
    project
        .covlens("report --label unit --fail-under 100")
        .exits(1);
}

#[test]
fn branches_and_functions_of_a_report_follow_their_lines_over_an_edit() {
    let project = crate::diff::on_topic(sources(&["lib.c"]));
    crate::diff::replace(&project, "lib.c", "return 2", "return x ? 2 : 0");
    let details = "FN:4,b\nFNDA:1,b\nBRDA:5,0,0,1\nBRDA:5,0,1,0\nend_of_record";
    project.write(
        "lcov.info",
        lcov("lib.c", &[5]).replace("end_of_record", details),
    );
    project.covlens("import lcov.info").exits(0);
    crate::diff::replace(&project, "lib.c", "int a", "// One\n// Two\nint a");
    let diff = project.json("diff");
    assert_eq!(diff["stale"], true);
    assert_eq!(diff["files"][0]["partial_lines"], json!([7]));
}

#[test]
fn without_a_parser_a_later_line_of_a_statement_counts_unless_it_is_a_comment() {
    let source = "first(\n  1,\n  // one\n);\nsecond(\n  2,\n);\n";
    let project = crate::diff::on_topic(Project::with(&[("view.vue", source)]));
    project.write("view.vue", source.replace("one", "two").replace('2', "3"));
    let span = |first: u32, last: u32| json!({ "start": { "line": first, "column": 0 }, "end": { "line": last, "column": 2 } });
    let report = json!({ "view.vue": {
        "path": "view.vue",
        "statementMap": { "0": span(1, 4), "1": span(5, 7) }, "s": { "0": 0, "1": 0 },
        "fnMap": {}, "f": {}, "branchMap": {}, "b": {},
    } });
    project.write("istanbul.json", report.to_string());
    project.covlens("import istanbul.json").exits(0);
    assert_eq!(project.json("diff")["files"][0]["missed_lines"], json!([5]));
}
