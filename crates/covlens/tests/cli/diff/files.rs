//! The kinds of files and of changes that git knows.

use serde_json::json;

use super::*;

#[test]
fn committed_staged_unstaged_and_untracked_changes_all_count() {
    let project = library();
    edit(&project, "lib.py", 'a');
    commit(&project);
    edit(&project, "lib.py", 'b');
    git(&project, "add lib.py");
    edit(&project, "lib.py", 'c');
    project.write("new/untracked.py", "x = 1\n");
    project.write(".gitignore", "ignored.py\n");
    project.write("ignored.py", "x = 1\n");
    record(&project);
    assert_diff(
        &project,
        &["lib.py covered 2 4 missed 6", "new/untracked.py missed 1"],
    );
}

#[test]
fn a_renamed_file_counts_only_for_its_edits() {
    let other = "one = 1\ntwo = 2\nthree = 3\n";
    let project = repository(&[
        ("old.py", ABCD),
        ("test_lib.py", TESTS),
        ("other.py", other),
    ]);
    git(&project, "mv other.py moved.py");
    // Git is not told of this one.
    std::fs::rename(project.root.join("old.py"), project.root.join("lib.py")).unwrap();
    record(&project);
    assert_diff(&project, &[]);
    project
        .covlens("diff")
        .prints("moved.py (renamed from other.py)");

    edit(&project, "lib.py", 'b');
    commit(&project);
    record(&project);
    assert_diff(&project, &["lib.py covered 4"]);
    assert_eq!(project.json("diff")["files"][0]["previous_path"], "old.py");
}

#[test]
fn names_may_have_spaces_accents_and_quotes() {
    let names = ["a b/c d.py", "caf\u{e9}.py", "quo\"te\t.py"];
    let project = repository(&names.map(|name| (name, "x = 1\n")));
    for name in names {
        project.write(name, "x = 1\ny = 2\n");
    }
    project.write("\u{65b0} new.py", "z = 3\n");
    project.covlens("run -- python 'a b/c d.py'").exits(0);
    assert_diff(
        &project,
        &[
            "a b/c d.py covered 2",
            "caf\u{e9}.py missed 2",
            "quo\"te\t.py missed 2",
            "\u{65b0} new.py missed 1",
        ],
    );
}

#[test]
fn binary_files_and_removed_files_have_no_lines() {
    let project = repository(&[
        ("lib.py", ABCD),
        ("test_lib.py", TESTS),
        ("gone.py", "x = 1\n"),
        ("folder/gone.py", "y = 2\n"),
        ("logo.png", "\0\u{1}"),
        ("blob", "\0\u{2}"),
    ]);
    git(&project, "rm -q gone.py blob");
    std::fs::remove_dir_all(project.root.join("folder")).unwrap();
    project.write("logo.png", b"\0\xff\xfe");
    project.write("new.bin", b"\0\xff\n\xfe");
    project.write("new.py", "z = 3\n");
    edit(&project, "lib.py", 'a');
    record(&project);
    assert_diff(&project, &["lib.py covered 2", "new.py missed 1"]);
    assert_eq!(project.json("diff")["skipped"], json!([]));
}

#[test]
fn line_endings_and_a_byte_order_mark_are_no_change() {
    let project = library();
    let windows = format!("\u{feff}{}", ABCD.replace('\n', "\r\n"));
    project.write("lib.py", windows.trim_end());
    record(&project);
    assert_diff(&project, &[]);

    edit(&project, "lib.py", 'b');
    edit(&project, "lib.py", 'd');
    record(&project);
    assert_diff(&project, &["lib.py covered 4 missed 8"]);
    project
        .covlens("diff")
        .prints("missed      8 +     return 'd!'\n");
}

#[test]
fn a_checkout_that_git_gave_crlf_is_compared_line_by_line() {
    let mut project = library();
    git(&project, "clone -q -c core.autocrlf=true . ../windows");
    enter(&mut project, "windows");
    record(&project);
    replace(&project, "test_lib.py", "lib.b()\r\n", "pass\r\n");
    edit(&project, "lib.py", 'a');
    record(&project);
    assert_diff(&project, &["lib.py covered 2 lost 4"]);
}

#[test]
fn a_last_line_without_a_newline_stays_unchanged_when_more_follows() {
    let project = repository(&[("a.py", "x = 1")]);
    project.write("a.py", "x = 1\ny = 2");
    project.covlens("run -- python a.py").exits(0);
    assert_diff(&project, &["a.py covered 2"]);
}

fn with_submodule() -> Project {
    let project = initialised(Project::with(&[(
        "test_lib.py",
        &TESTS.replace("import", "from sub import"),
    )]));
    project.write("../upstream/lib.py", ABCD);
    for arguments in ["init -qb main", "add -A", "commit -qm first"] {
        git(&project, &format!("-C ../upstream {arguments}"));
    }
    let upstream = project.root.with_file_name("upstream");
    git(
        &project,
        &format!("submodule add -q {} sub", upstream.display()),
    );
    commit(&project);
    git(&project, "checkout -qb topic");
    project
}

#[test]
fn a_submodule_is_compared_with_the_commit_that_the_base_has_for_it() {
    let project = with_submodule();
    record(&project);
    assert_diff(&project, &[]);

    edit(&project, "sub/lib.py", 'a');
    git(&project, "-C sub commit -qam edit");
    commit(&project);
    edit(&project, "sub/lib.py", 'c');
    record(&project);
    assert_diff(&project, &["sub/lib.py covered 2 missed 6"]);
}

#[test]
fn a_submodule_that_is_not_checked_out_is_no_obstacle() {
    let project = with_submodule();
    git(&project, "submodule deinit -q sub");
    project.write("a.py", "x = 1\n");
    project.covlens("run -- python a.py").exits(0);
    assert_diff(&project, &["a.py covered 1"]);
}

#[test]
fn a_submodule_without_the_commit_of_the_base_is_named_and_not_judged() {
    let project = with_submodule();
    edit(&project, "../upstream/lib.py", 'c');
    git(&project, "-C ../upstream commit -qam edit");
    std::fs::remove_dir_all(project.root.join("sub")).unwrap();
    git(&project, "clone -q --no-local --depth 1 ../upstream sub");
    record(&project);
    assert_diff(&project, &[]);
    project
        .covlens("diff")
        .prints("this submodule lacks the base's commit");
    project
        .covlens("diff --fail-under 1")
        .exits(2)
        .says("sub/lib.py");
}

#[test]
fn a_changed_source_that_is_not_measured_is_named() {
    let project = library();
    project.write("broken.py", "def (:\n");
    project.write("elsewhere.py", "x = 1\n");
    project
        .covlens("run --source lib.py --source broken.py -- python -m pytest")
        .exits(0);
    assert_diff(&project, &[]);
    (project.covlens("diff").exits(0))
        .prints("Not measured:\n  broken.py:1: ")
        .prints("elsewhere.py:1: it lies outside the sources that were recorded");
}
