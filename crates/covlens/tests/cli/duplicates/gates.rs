//! Limits on the share of duplicated lines.

use serde_json::json;

use super::TOTAL;
use crate::support::Project;

/// All of `old` and none of `new` is duplicated: half of the lines.
fn half_copied() -> Project {
    let comments = "# Nothing yet.\n".repeat(22);
    Project::with(&[
        ("old/a.py", TOTAL),
        ("old/b.py", TOTAL),
        ("new/c.py", &comments),
    ])
}

#[test]
fn the_gate_fails_only_above_its_share() {
    let project = half_copied();
    project.covlens("duplicates --fail-over 50").exits(0);
    (project.covlens("duplicates --fail-over 49.9").exits(1))
        .prints("old/a.py:1-11")
        .says("50.0% (22/44) of the lines are duplicated, more than the 49.9% allowed");
    project.covlens("duplicates new --fail-over 0").exits(0);
    project.covlens("duplicates --fail-over 101").exits(2);
}

#[test]
fn thresholds_hold_for_their_own_paths() {
    let project = half_copied();
    project.write(
        "covlens.toml",
        "[[threshold]]\npaths = ['new']\nduplicated = 0\n",
    );
    assert_eq!(
        project.json("duplicates")["gates"],
        json!([{"paths": ["new"], "lines": 22, "duplicated_lines": 0, "allowed": 0.0, "passed": true}])
    );

    project.write(
        "covlens.toml",
        "[[threshold]]\npaths = ['old']\nduplicated = 60\n",
    );
    (project.covlens("duplicates").exits(1)).says("of the lines in old are duplicated");
    project.covlens("duplicates old").exits(0);

    project.write(
        "covlens.toml",
        "[[threshold]]\npaths = ['odl']\nduplicated = 60\n",
    );
    (project.covlens("duplicates").exits(2)).says("`odl` matches no source");
}

#[test]
fn a_gate_on_no_files_is_an_error() {
    let project = Project::with(&[("bad.py", "def (:\n")]);
    project.covlens("duplicates").exits(0);
    (project.covlens("duplicates --fail-over 5").exits(2)).says("no file was compared");
}
