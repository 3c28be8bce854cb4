//! Several features on one integration branch.

use super::*;

const SOURCE: &str = "\
def a():
    return 'a'
def b():
    return max(
        'b',
        'B',
        '',
    )
def c():
    return 'c'
def d():
    return 'd'
";

fn repository(server: &Server) -> Project {
    let project = library(server);
    project.write("lib.py", SOURCE);
    commit(&project);
    git(&project, "branch staging");
    project
}

/// Ends on `staging`.
fn feature(project: &Project, name: &str, start: &str, (old, new): (&str, &str)) {
    git(project, &format!("checkout -qb {name} {start}"));
    replace(project, "lib.py", old, new);
    commit(project);
    git(project, "checkout -q staging");
}

/// The changed lines that count for the branch, covered or not.
#[track_caller]
fn lines_of(server: &Server, project: &Project, branch: &str) -> Vec<u64> {
    require(server, branch, &[&format!("shop {branch} staging")]);
    let answer = project.json(&format!("diff --requirement {branch} --fail-under 0"));
    let file = &answer["files"][0];
    let lines = ["covered_lines", "missed_lines"].map(|it| file[it].as_array());
    let lines = lines.into_iter().flatten().flatten();
    let lines = Vec::from_iter(lines.map(|it| it.as_u64().unwrap()));
    assert_eq!(answer["lines"]["total"], lines.len());
    lines
}

on_both! {
    fn each_way_of_merging_leaves_its_lines_to_its_branch(database) {
        let server = database.serve();
        let project = repository(&server);
        feature(&project, "forward", "main", ("'a'", "'A'"));
        feature(&project, "named", "main", ("'B'", "'BB'"));
        feature(&project, "inner", "main", ("'d'", "'D'"));
        feature(&project, "moved", "main", ("'c'", "'C'"));
        git(&project, "checkout -q named");
        git(&project, "merge -q --no-edit inner");
        git(&project, "checkout -q staging");
        git(&project, "merge -q forward");
        git(&project, "merge -q --no-edit named");
        git(&project, "merge -q -m 'Bring it in' moved");
        git(&project, "branch -D named inner");
        feature(&project, "further", "moved", ("'d'", "'unmerged'"));
        git(&project, "branch -M further moved");
        git(&project, "branch just-begun");
        project.write("direct.py", "x = 1\n");
        commit(&project);
        run_and_push(&project, "--project shop");

        assert_eq!(project.json("diff --project shop")["lines"], ratio(2, 5));
        for (branch, line) in [("forward", 2), ("moved", 10), ("inner", 12)] {
            assert_eq!(lines_of(&server, &project, branch), [line], "{branch}");
        }
        assert_eq!(lines_of(&server, &project, "named"), [4, 12]);
        require(&server, "two", &["shop named", "shop inner", "shop named"]);
        assert_eq!(project.json("diff --requirement two")["lines"], ratio(1, 2));
        require(&server, "none", &["shop just-begun"]);
        project.covlens("diff --requirement none --fail-under 0").exits(2);
    }

    fn a_line_is_of_whoever_last_edited_it_or_took_a_part_away(database) {
        let server = database.serve();
        let project = repository(&server);
        feature(&project, "first", "main", ("'a'", "'A'"));
        git(&project, "merge -q --no-ff --no-edit first");
        feature(&project, "second", "staging", ("'A'", "'AA'"));
        feature(&project, "removal", "main", ("        '',\n", ""));
        git(&project, "merge -q --no-ff --no-edit second removal");
        run_and_push(&project, "--project shop");
        assert_eq!(lines_of(&server, &project, "removal"), [4]);
        assert_eq!(lines_of(&server, &project, "second"), [2, 4]);
        assert_eq!(lines_of(&server, &project, "first"), [4]);
    }

    fn a_branch_keeps_the_lines_that_another_brought_first(database) {
        let server = database.serve();
        let project = repository(&server);
        feature(&project, "lower", "main", ("'d'", "'D'"));
        feature(&project, "upper", "lower", ("'a'", "'A'"));
        feature(&project, "later", "lower", ("'B'", "'BB'"));
        git(&project, "branch -M later lower");
        git(&project, "merge -q --no-ff --no-edit upper");
        git(&project, "merge -q --no-edit lower");
        run_and_push(&project, "--project shop");
        assert_eq!(lines_of(&server, &project, "lower"), [4, 12]);
    }

    fn a_checkout_in_ci_knows_branches_only_as_remote_ones(database) {
        let server = database.serve();
        let project = repository(&server);
        feature(&project, "feat/pay", "main", ("'d'", "'D'"));
        git(&project, "update-ref refs/remotes/origin/feat/pay feat/pay");
        git(&project, "merge -q feat/pay");
        git(&project, "branch -D feat/pay");
        for label in ["linux", "mac"] {
            run_and_push(&project, &format!("--project shop --label {label}"));
        }
        assert_eq!(lines_of(&server, &project, "feat/pay"), [12]);
    }

    fn a_submodules_lines_are_of_the_branch_that_moved_it(database) {
        let server = database.serve();
        let (project, inner) = (app(&server), library(&server));
        git(&project, &format!("submodule -q add file://{} inner", inner.root.display()));
        commit(&project);
        git(&project, "checkout -qb moving");
        replace(&project, "inner/lib.py", "return 'c'", "return 'C'");
        git(&project, "-C inner commit -qam edit");
        commit(&project);
        git(&project, "checkout -qb staging main");
        git(&project, "merge -q --no-ff --no-edit moving");
        project.covlens("run --source inner -- python inner/lib.py").exits(0);
        project.covlens("push --project shop").exits(0);
        assert_eq!(lines_of(&server, &project, "moving"), [6]);
    }

    fn a_build_that_would_hide_lines_does_not_stand_for_the_branch(database) {
        let server = database.serve();
        let project = repository(&server);
        feature(&project, "backup", "main", ("'d'", "'D'"));
        feature(&project, "pay", "backup", ("'a'", "'A'"));
        git(&project, "checkout -q pay");
        run_and_push(&project, "--project shop");
        require(&server, "pay", &["shop pay"]);
        let measured_after = |steps: &[&str]| {
            steps.iter().for_each(|step| drop(git(&project, step)));
            run_and_push(&project, "--project shop");
            let answer = project.json("diff --requirement pay");
            format!("{} {}", answer["parts"][0]["measured_on"].as_str().unwrap(), answer["lines"]["total"])
        };
        assert_eq!(measured_after(&["checkout -q staging", "merge -q pay"]), "pay 2");
        let merging = ["reset -q --hard main", "merge -q --no-ff --no-edit pay"];
        assert_eq!(measured_after(&merging), "staging 2");
        let cutting = ["checkout -qb experiment", "commit -q --allow-empty -m begin"];
        assert_eq!(measured_after(&cutting), "staging 2");
        assert_eq!(measured_after(&["checkout -q staging", "revert --no-edit -m1 HEAD"]), "pay 2");
        assert_eq!(measured_after(&["reset -q --hard HEAD^", "commit -q --allow-empty -m again"]), "staging 2");

        feature(&project, "colleague", "main", ("'B'", "'BB'"));
        let pulling = ["checkout -q colleague", "merge -q --no-edit pay", "branch -M colleague pay"];
        assert_eq!(measured_after(&pulling), "pay 3");
        replace(&project, "lib.py", "'c'", "'C'");
        assert_eq!(measured_after(&[]), "pay 3");
    }

    fn a_squash_needs_a_trailer_and_later_commits_need_another_merge(database) {
        let server = database.serve();
        let project = repository(&server);
        feature(&project, "bare", "main", ("'a'", "'A'"));
        feature(&project, "marked", "main", ("'d'", "'D'"));
        feature(&project, "growing", "main", ("'B'", "'BB'"));
        for (branch, message) in [("bare", "Bare"), ("marked", "M\n\nFeature-Branch: marked")] {
            git(&project, &format!("merge -q --squash {branch}"));
            git(&project, &format!("commit -qm '{message}'"));
        }
        git(&project, "merge -q --no-edit growing");
        run_and_push(&project, "--project shop");
        assert_eq!(lines_of(&server, &project, "marked"), [12]);
        assert_eq!(lines_of(&server, &project, "growing"), [4]);
        require(&server, "bare", &["shop bare"]);
        project.covlens("diff --requirement bare --fail-under 0").exits(2).says("no build");

        git(&project, "checkout -q growing");
        replace(&project, "lib.py", "'c'", "'C'");
        commit(&project);
        run_and_push(&project, "--project shop");
        let gate = project.covlens("diff --requirement growing --fail-under 0");
        gate.exits(2).says("does not have all of the branch");
        require(&server, "anywhere", &["shop growing"]);
        let answer = project.json("diff --requirement anywhere");
        assert_eq!(answer["parts"][0]["measured_on"], "growing");
        assert_eq!(answer["lines"], ratio(1, 2));
    }
}
