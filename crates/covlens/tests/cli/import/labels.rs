//! `--label` keeps platforms apart.

use serde_json::json;

use super::{import, junit, lcov, lcov_by_test, ratio, sources};
use crate::support::Project;

fn outcomes_by_suite(project: &Project) -> Vec<String> {
    let answer = project.json("tests");
    let tests = answer["tests"].as_array().unwrap().iter();
    let mut outcomes = Vec::from_iter(tests.map(|it| format!("{} {}", it["suite"], it["outcome"])));
    outcomes.sort();
    outcomes.iter().map(|it| it.replace('"', "")).collect()
}

#[test]
fn each_label_shows_what_it_reaches_and_what_only_others_do() {
    let project = sources(&["lib.c", "ios.c"]);
    let of_ios = lcov("lib.c", &[2, 5]) + &lcov("ios.c", &[2]);
    import(&project, "ios.info --label ios", of_ios);
    import(
        &project,
        "android.info --label android --append",
        lcov("lib.c", &[2]),
    );

    let report = project.json("report");
    assert_eq!(report["totals"]["lines"], ratio(3, 6));
    let android = &report["labels"][0];
    assert_eq!(android["name"], "android");
    assert_eq!(android["totals"]["lines"], ratio(1, 3));
    assert_eq!(android["files"][0]["reached_by_others_only"], json!([5]));
    assert_eq!(
        project.json("report --label android")["totals"],
        android["totals"]
    );
    project
        .covlens("report --label android --fail-under 40")
        .exits(1);
    project
        .covlens("report --label ios --fail-under 40")
        .exits(0);
    (project.covlens("report --label android --format lcov")).prints("DA:5,0");
    (project.covlens("report --label android ios.c").exits(2)).says("has no file ios.c");
    (project.covlens("report --label web").exits(2)).says("no record has the label `web`");

    project
        .covlens("import android.info --label android")
        .exits(0);
    project
        .covlens("import ios.info --label ios --append")
        .exits(0);
    assert_eq!(project.json("report"), report);
}

#[test]
fn the_result_on_one_platform_is_not_given_to_the_test_on_another() {
    let steps = [
        "ios.info --label ios",
        "android.xml --label android",
        "android.info --label android",
        "ios.xml --label ios",
    ];
    for order in [
        [0, 1, 2, 3],
        [0, 2, 1, 3],
        [1, 0, 3, 2],
        [1, 3, 0, 2],
        [3, 2, 1, 0],
    ] {
        let project = sources(&["lib.c"]);
        project.write("ios.info", lcov_by_test(&[("test_a", 2)]));
        project.write("android.info", lcov_by_test(&[("test_a", 5)]));
        project.write("ios.xml", junit(&[("test_a", "")]));
        project.write("android.xml", junit(&[("test_a", "wrong")]));
        for step in order {
            project
                .covlens(&format!("import --append {}", steps[step]))
                .exits(0);
        }
        assert_eq!(
            outcomes_by_suite(&project),
            ["android failed", "ios passed"],
            "{order:?}"
        );
        let written = project.covlens("report --label ios --format junit");
        written.prints("<testsuites tests=\"1\" failures=\"0\"");
    }
}

#[test]
fn markdown_names_what_only_another_label_reaches() {
    let project = sources(&["lib.c"]);
    for (flags, reached) in [("--label ios", &[2][..]), ("--label web --append", &[2, 8])] {
        project.write("lcov.info", lcov("lib.c", reached));
        project
            .covlens(&format!("import lcov.info {flags}"))
            .exits(0);
    }
    let markdown = project.covlens("report --format markdown").exits(0).stdout;
    let of_ios = markdown
        .split_once("ios")
        .unwrap()
        .1
        .split_once("web")
        .unwrap()
        .0;
    assert!(
        of_ios.contains("33.3%") && of_ios.contains(": 8"),
        "{markdown}"
    );
}
