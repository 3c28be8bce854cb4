//! Other tools' mutation results.

use super::{ABC, import, lcov, ratio, sources, stryker};

#[test]
fn mutants_join_the_record_and_can_be_gated_until_their_source_changes() {
    let project = sources(&["src/lib.c"]);
    import(&project, "lcov.info", lcov("src/lib.c", &[2, 5]));
    let mutants = [(2, "Killed"), (5, "Survived"), (8, "CompileError")];
    import(&project, "mutants.json", stryker("/ci/src/lib.c", &mutants));

    assert_eq!(project.lines("src/lib.c", "covered"), [2, 5]);
    (project
        .covlens("mutate --imported --fail-under 50")
        .exits(0))
    .prints("src/lib.c:5  survived")
    .prints("in: return 2;");
    project
        .covlens("mutate --imported --fail-under 51")
        .exits(1);
    assert_eq!(
        project.json("mutate --imported")["files"]["src/lib.c"]["source"],
        ABC
    );

    project.write("src/lib.c", format!("\n{ABC}"));
    (project.covlens("mutate --imported --fail-under 1").exits(2)).says("import a new report");
}

#[test]
fn in_a_merge_the_better_verdict_stands_and_a_newer_report_replaces_both() {
    let project = sources(&["lib.c"]);
    project.write("a", stryker("lib.c", &[(2, "Killed"), (5, "Survived")]));
    project.write("b", stryker("lib.c", &[(2, "Survived"), (8, "Killed")]));
    let score_after = |arguments| {
        project.covlens(&format!("import {arguments}")).exits(0);
        project.json("mutate --imported")["score"].clone()
    };
    assert_eq!(score_after("a b"), ratio(2, 3));
    assert_eq!(score_after("b a"), ratio(2, 3));
    assert_eq!(score_after("b"), ratio(1, 2));
    project.covlens("export of_b").exits(0);
    assert_eq!(score_after("a --append"), ratio(2, 3));
    assert_eq!(score_after("a of_b"), ratio(2, 3));
}

#[test]
fn the_ignore_setting_drops_files_from_coverage_and_from_mutants() {
    let project = sources(&["lib.c", "made/table.c"]);
    project.write("covlens.toml", "ignore = ['made']\n");
    project.write("own.json", stryker("lib.c", &[(2, "Killed")]));
    project.write("made.json", stryker("made/table.c", &[(2, "Survived")]));
    let coverage = lcov("lib.c", &[2]) + &lcov("made/table.c", &[]);
    import(&project, "lcov.info own.json made.json", coverage);
    assert_eq!(project.paths(), ["lib.c"]);
    assert_eq!(project.json("mutate --imported")["score"], ratio(1, 1));
}

#[test]
fn mutants_of_an_earlier_version_are_not_mixed_with_new_ones() {
    let project = sources(&["lib.c"]);
    import(&project, "a", stryker("lib.c", &[(2, "Killed")]));
    project.write("lib.c", format!("\n{ABC}"));
    import(&project, "b --append", stryker("lib.c", &[(3, "Survived")]));
    let answer = project.json("mutate --imported");
    assert_eq!(
        (&answer["score"], &answer["stale"]),
        (&ratio(0, 1), &false.into())
    );
}
