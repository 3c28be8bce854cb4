//! Several reports give one record, however they come in.

use serde_json::json;

use serde_json::Value;

use super::{ABC, affected, import, junit, lcov, lcov_by_test, ratio, sources, teamscale};
use crate::support::Project;

const ORDERS: [[usize; 3]; 6] = [
    [0, 1, 2],
    [0, 2, 1],
    [1, 0, 2],
    [1, 2, 0],
    [2, 0, 1],
    [2, 1, 0],
];

/// Imports them in each order, at once and one by one, and expects the same answers each time.
#[track_caller]
fn merged_in_every_way(reports: [&str; 3]) -> Project {
    let project = sources(&["lib.c", "other.c"]);
    for (index, report) in reports.iter().enumerate() {
        project.write(&index.to_string(), report);
    }
    let answers = || {
        let mut answers =
            Vec::from(["report", "tests", "tests lib.c:2"].map(|it| project.json(it)));
        project.write("lib.c", ABC.replace("return 2", "return 0"));
        answers.push(Value::from(affected(&project)));
        project.write("lib.c", ABC);
        answers
    };
    project.covlens("import 0 1 2").exits(0);
    let expected = answers();
    for [a, b, c] in ORDERS {
        project.covlens(&format!("import {a} {b} {c}")).exits(0);
        assert_eq!(answers(), expected, "{a} {b} {c}");

        std::fs::remove_dir_all(project.root.join(".covlens")).unwrap();
        project.covlens(&format!("import {a}")).exits(0);
        for later in [b, c] {
            project
                .covlens(&format!("import --append {later}"))
                .exits(0);
        }
        assert_eq!(answers(), expected, "{a}, then {b}, then {c}");
    }
    project
}

#[test]
fn reports_of_different_tools_add_up() {
    let cobertura = "<coverage line-rate='1'><packages><package><classes><class filename='lib.c'>\
        <lines><line number='1' hits='4'/>\
        <line number='2' hits='4' branch='true' condition-coverage='50% (1/2)'/></lines>\
        </class></classes></package></packages></coverage>";
    let with_branches = "SF:lib.c\nDA:2,1\nDA:8,0\nBRDA:2,0,0,0\nBRDA:2,0,1,1\nend_of_record\n";
    let of_both = lcov("/ci/lib.c", &[5]) + &lcov("/ci/other.c", &[]);
    let project = merged_in_every_way([cobertura, with_branches, &of_both]);

    let report = project.json("report");
    assert_eq!(report["totals"]["lines"], ratio(3, 7));
    assert_eq!(report["totals"]["branches"], ratio(1, 2));
    assert_eq!(report["files"][0]["line_counts"][1]["count"], 5);
}

#[test]
fn results_meet_their_coverage_whichever_comes_first() {
    let project = merged_in_every_way([
        &lcov_by_test(&[("test_a", 2), ("test_b", 5)]),
        &junit(&[("test_a", "wrong"), ("test_b", "")]),
        &lcov("other.c", &[8]),
    ]);
    assert_eq!(project.outcomes(), ["test_a failed", "test_b passed"]);
    assert_eq!(affected(&project), ["test_a"]);
    project.write("lib.c", ABC.replace("return 2", "return 0"));
    assert_eq!(affected(&project), ["test_a", "test_b"]);
}

#[test]
fn a_test_of_which_two_tools_give_the_result_stays_one_test() {
    let project = merged_in_every_way([
        &teamscale("com/x/LibTest/test_a"),
        &junit(&[("com.x.LibTest.test_a", "wrong")]),
        &lcov("other.c", &[8]),
    ]);
    assert_eq!(project.json("report")["tests"]["total"], 1);
    assert_eq!(project.outcomes(), ["test_a failed"]);
}

#[test]
fn a_report_adds_to_a_run_of_our_own() {
    let project = sources(&["lib.c"]);
    project.write("tool.py", "x = 1\nif not x:\n    x = 2\n");
    project.covlens("run -- python tool.py").exits(0);
    let report = lcov("lib.c", &[2]) + "SF:tool.py\nDA:3,1\nend_of_record\n";
    import(&project, "lcov.info --append", report);
    assert_eq!(project.lines("tool.py", "covered"), [1, 2, 3]);
    assert_eq!(project.lines("lib.c", "covered"), [2]);
}

#[test]
fn a_report_is_not_added_to_a_record_of_another_version() {
    let project = sources(&["lib.c"]);
    import(&project, "lcov.info", lcov("lib.c", &[2]));
    project.write("lib.c", format!("\n{ABC}"));
    (project.covlens("import --append lcov.info").exits(2)).says("another version of lib.c");
}

#[test]
fn go_profiles_with_different_blocks_keep_all_of_them() {
    let profile = |blocks: [(u32, u8); 2]| {
        let line = |(line, count)| format!("gone/lib.go:{line}.1,{line}.9 2 {count}\n");
        format!("mode: set\n{}", blocks.map(line).concat())
    };
    let project = Project::with(&[
        ("one.out", &profile([(3, 1), (5, 0)])),
        ("two.out", &profile([(5, 1), (7, 0)])),
    ]);
    for order in ["one.out two.out", "two.out one.out"] {
        project.covlens(&format!("import {order}")).exits(0);
        assert_eq!(project.lines("gone/lib.go", "covered"), [3, 5]);
        let statements = &project.json("report")["totals"]["statements"];
        assert_eq!(*statements, json!({ "covered": 4, "total": 6 }));
    }
}
