//! Finding the commit that a change starts from.

use serde_json::json;

use super::*;

/// `topic` has edited `a`, and `main` has since edited `d`.
fn diverged() -> Project {
    let project = library();
    edit(&project, "lib.py", 'a');
    commit(&project);
    git(&project, "checkout -q main");
    edit(&project, "lib.py", 'd');
    commit(&project);
    git(&project, "checkout -q topic");
    project
}

#[test]
fn what_the_base_branch_did_since_is_no_part_of_the_change() {
    let project = diverged();
    record(&project);
    assert_diff(&project, &["lib.py covered 2"]);
    let base = &project.json("diff")["base"];
    assert_eq!(base["name"], "main");
    assert_eq!(base["commit"], git(&project, "rev-parse main~1"));

    git(&project, "merge -q --no-commit main");
    record(&project);
    assert_diff(&project, &["lib.py covered 2"]);
    commit(&project);
    assert_diff(&project, &["lib.py covered 2"]);
}

#[test]
fn the_base_is_the_one_given_or_else_that_of_the_pull_request() {
    let mut project = library();
    edit(&project, "lib.py", 'a');
    commit(&project);
    git(&project, "checkout -qb stacked");
    edit(&project, "lib.py", 'b');
    record(&project);
    assert_diff(&project, &["lib.py covered 2 4"]);
    assert_eq!(verdicts(&project, "diff --base HEAD"), ["lib.py covered 4"]);

    project.env.insert("GITHUB_BASE_REF", "topic".into());
    assert_diff(&project, &["lib.py covered 4"]);
    assert_eq!(
        verdicts(&project, "diff --base main"),
        ["lib.py covered 2 4"]
    );
}

#[test]
fn each_ci_service_names_the_base_in_its_own_way() {
    let mut project = library();
    edit(&project, "lib.py", 'a');
    commit(&project);
    let target = git(&project, "rev-parse HEAD");
    git(&project, "update-ref refs/remotes/origin/release/1 HEAD");
    git(&project, "checkout -q --detach");
    edit(&project, "lib.py", 'b');
    commit(&project);
    record(&project);
    let services = [
        ("GITHUB_BASE_REF", "release/1"),
        ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "release/1"),
        ("BITBUCKET_PR_DESTINATION_BRANCH", "release/1"),
        ("SYSTEM_PULLREQUEST_TARGETBRANCH", "refs/heads/release/1"),
        ("CHANGE_TARGET", "release/1"),
        ("BUILDKITE_PULL_REQUEST_BASE_BRANCH", "release/1"),
        ("CODEBUILD_WEBHOOK_BASE_REF", "refs/heads/release/1"),
    ];
    for (variable, branch) in services {
        project.env.insert(variable, branch.into());
        assert_eq!(
            verdicts(&project, "diff"),
            ["lib.py covered 4"],
            "{variable}"
        );
        // As in the build of a push.
        project.env.insert(variable, String::new());
    }
    assert_diff(&project, &["lib.py covered 2 4"]);

    // GitLab fetches no other branch, but names the commit.
    let branch = "CI_MERGE_REQUEST_TARGET_BRANCH_NAME";
    project.env.insert(branch, "unfetched".into());
    project.env.insert("CI_MERGE_REQUEST_DIFF_BASE_SHA", target);
    assert_diff(&project, &["lib.py covered 4"]);
}

#[test]
fn the_default_branch_may_have_any_name_but_a_cloned_topic_is_none() {
    let mut project = diverged();
    git(&project, "clone -q . ../clone");
    enter(&mut project, "clone");
    record(&project);
    assert_eq!(project.json("diff")["base"]["name"], "origin/main");

    git(&project, "checkout -qb stacked");
    assert_eq!(project.json("diff")["base"]["name"], "origin/topic");
}

#[test]
fn on_the_main_branch_the_change_is_what_is_not_yet_pushed() {
    let mut project = library();
    git(&project, "clone -qb main . ../clone");
    enter(&mut project, "clone");
    edit(&project, "lib.py", 'a');
    commit(&project);
    record(&project);
    assert_diff(&project, &["lib.py covered 2"]);
}

#[test]
fn before_the_first_commit_and_in_it_every_line_is_new() {
    let project = initialised(Project::with(&[("a.py", "x = 1\ny = 2\n")]));
    project.covlens("run -- python a.py").exits(0);
    assert_diff(&project, &["a.py covered 1 2"]);
    git(&project, "add a.py");
    assert_diff(&project, &["a.py covered 1 2"]);
    commit(&project);
    assert_diff(&project, &[]);
    assert_eq!(
        verdicts(&project, "diff --base HEAD~1"),
        ["a.py covered 1 2"]
    );
}

#[test]
fn a_linked_worktree_has_its_own_change() {
    let mut project = library();
    edit(&project, "lib.py", 'a');
    git(&project, "worktree add -qb other ../linked main");
    enter(&mut project, "linked");
    edit(&project, "lib.py", 'b');
    record(&project);
    assert_diff(&project, &["lib.py covered 4"]);
}

#[test]
fn a_project_in_a_subfolder_sees_only_its_own_files() {
    let mut project = repository(&[
        ("apps/shop/lib.py", ABCD),
        ("apps/shop/test_lib.py", TESTS),
        ("apps/shop/docs/index.md", ""),
        ("lib.py", ABCD),
    ]);
    edit(&project, "lib.py", 'a');
    project.root.push("apps/shop");
    edit(&project, "lib.py", 'c');
    project.write("new.py", "x = 1\n");
    record(&project);
    assert_eq!(
        verdicts(&project, "-C docs diff"),
        ["lib.py missed 6", "new.py missed 1"]
    );
    (project.covlens("diff --format github")).prints("file=apps/shop/lib.py,line=6,");
}

#[test]
fn a_shallow_clone_names_the_fetch_that_mends_it() {
    let cases = [
        ("", "diff", None),
        ("", "diff --base main", None),
        ("", "diff", Some("main")),
        ("--no-single-branch", "diff", None),
    ];
    for (flag, command, pull_request_base) in cases {
        let mut project = diverged();
        git(
            &project,
            &format!("clone -q --no-local --depth 1 {flag} . ../shallow"),
        );
        enter(&mut project, "shallow");
        project
            .env
            .extend(pull_request_base.map(|it| ("GITHUB_BASE_REF", it.to_owned())));
        record(&project);

        fetch_as_told(&project, command);
        assert_eq!(verdicts(&project, command), ["lib.py covered 2"]);
    }
}

#[track_caller]
fn fetch_as_told(project: &Project, command: &str) {
    let message = project.covlens(command).exits(2).stderr;
    let mut quoted = message.split('`');
    let fetch = quoted.find(|it| it.starts_with("git fetch --unshallow"));
    project.plain(fetch.expect(&message)).exits(0);
}

#[test]
fn the_fetch_also_mends_the_default_checkout_of_a_pull_request_on_github() {
    let mut project = diverged();
    git(&project, "checkout -q --detach main");
    git(&project, "merge -qm merge topic");
    git(&project, "update-ref refs/pull/1/merge HEAD");
    git(&project, "init -q ../build");
    enter(&mut project, "build");
    git(&project, "remote add origin ../project");
    git(&project, "fetch -q --depth 1 origin refs/pull/1/merge");
    git(&project, "checkout -q FETCH_HEAD");
    project.env.insert("GITHUB_BASE_REF", "main".into());
    record(&project);

    fetch_as_told(&project, "diff");
    assert_diff(&project, &["lib.py covered 2"]);
}

#[test]
fn what_is_missing_for_an_answer_is_named() {
    let outside = Project::with(&[("a.py", "x = 1\n")]);
    outside
        .covlens("diff")
        .exits(2)
        .says("not in a git repository");

    let project = library();
    project
        .covlens("diff")
        .exits(2)
        .says("start with `covlens run`");
    record(&project);
    project
        .covlens("diff --base nowhere")
        .exits(2)
        .says("git knows no commit `nowhere`");
    project
        .covlens("diff --base=--all")
        .exits(2)
        .says("git knows no commit `--all`");
    git(&project, "branch -m main stable");
    project
        .covlens("diff")
        .exits(2)
        .says("name the base with --base");
    assert_eq!(
        project.json("diff --base stable")["lines"],
        json!({"covered": 0, "total": 0})
    );
    git(&project, "checkout -q --orphan unrelated");
    commit(&project);
    git(&project, "commit -q --amend -m unrelated");
    project
        .covlens("diff --base stable")
        .exits(2)
        .says("no commit in common");
}
