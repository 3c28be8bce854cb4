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
        for (branch, line) in [("forward", 2), ("named", 4), ("moved", 10), ("inner", 12)] {
            assert_eq!(lines_of(&server, &project, branch), [line], "{branch}");
        }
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
