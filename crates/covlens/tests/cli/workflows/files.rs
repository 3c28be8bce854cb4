//! What is written, and when.

use std::os::unix::fs::symlink;

use super::*;

#[test]
fn the_printed_commands_commit_and_push_only_the_workflows() {
    let mut project = initialised(Project::named("it's mine", &PYTHON));
    commit(&project);
    git(&project, "init -q --bare ../origin");
    git(&project, "remote add origin ../origin");
    git(&project, "push -qu origin main");
    project.write("staged.txt", "");
    git(&project, "add staged.txt");

    project.root.pop();
    let output = project.covlens("deploy-workflows --target \"it's mine\"");
    let output = output.exits(0).prints(&format!("Created {DASHBOARD}"));
    for command in output.stdout.lines().filter(|it| it.starts_with("    git")) {
        project.plain(command).exits(0);
    }
    let pushed = git(&project, "-C origin show --name-only --format= main");
    assert_eq!(pushed, format!("{DASHBOARD}\n{MUTATE}"));
}

#[test]
fn a_dry_run_prints_the_very_text_and_writes_nothing() {
    let project = repository(&PYTHON);
    let preview = project.covlens(&format!("{DEPLOY} --dry-run")).exits(0);
    assert!(!project.root.join(".github").exists());
    assert_eq!(git(&project, "status --porcelain --ignored"), "");

    project.covlens(DEPLOY).exits(0);
    let preview = preview.prints(&read(&project, DASHBOARD));
    preview.prints(&read(&project, MUTATE));
}

#[test]
fn an_unedited_file_is_updated_also_with_other_line_endings() {
    let project = deployed(&PYTHON);
    let converted = read(&project, MUTATE).replace('\n', "\r\n");
    project.write(MUTATE, &converted);
    let again = project.covlens(DEPLOY).exits(0);
    again.prints(&format!("Up to date: {MUTATE}"));
    assert_eq!(read(&project, MUTATE), converted);

    project.write("tool/main.go", "package main\n");
    let updated = project.covlens(DEPLOY).exits(0);
    updated.prints(&format!("Updated {MUTATE}"));
    assert!(read(&project, MUTATE).contains("actions/setup-go@"));
}

#[test]
fn an_edited_file_is_replaced_only_with_force_and_a_refusal_writes_nothing() {
    let project = deployed(&PYTHON);
    replace(&project, MUTATE, "23 3", "23 4");
    let edited = read(&project, MUTATE);
    fs::remove_file(project.root.join(DASHBOARD)).unwrap();

    for (flags, status) in [("", 2), ("--dry-run", 2), ("--dry-run --force", 0)] {
        project.covlens(&format!("{DEPLOY} {flags}")).exits(status);
        assert_eq!(read(&project, MUTATE), edited);
        assert!(!project.root.join(DASHBOARD).exists());
    }
    project.covlens(DEPLOY).says("mutate.yml was edited");
    project.covlens(&format!("{DEPLOY} --force")).exits(0);
    assert!(read(&project, MUTATE).contains("23 3"));
}

#[test]
fn a_foreign_file_is_kept() {
    let project = repository(&PYTHON);
    for foreign in [&b"name: mine\n"[..], b"", b"\xff\xfe"] {
        project.write(DASHBOARD, foreign);
        project.covlens(DEPLOY).exits(2).says("is not from covlens");
        assert_eq!(fs::read(project.root.join(DASHBOARD)).unwrap(), foreign);
    }
}

#[test]
fn nothing_is_written_through_a_symbolic_link() {
    for link in [".github", ".github/workflows", MUTATE] {
        let project = repository(&PYTHON);
        let elsewhere = project.root.with_file_name("elsewhere");
        fs::create_dir(&elsewhere).unwrap();
        let target = elsewhere.join(if link == MUTATE { "new" } else { "" });
        fs::create_dir_all(project.root.join(link).parent().unwrap()).unwrap();
        symlink(target, project.root.join(link)).unwrap();

        let forced = project.covlens(&format!("{DEPLOY} --force"));
        forced.exits(2).says("is a symbolic link");
        assert_eq!(fs::read_dir(elsewhere).unwrap().count(), 0);
        assert!(!project.root.join(DASHBOARD).exists());
    }
}

#[test]
fn bad_input_is_named() {
    let project = repository(&[("notes.md", ""), ("app/lib.py", ABCD), ("docs/a.md", "")]);
    for (arguments, complaint) in [
        ("--target nowhere", "the target nowhere is no folder"),
        ("--target notes.md", "is no folder"),
        ("--target docs", "found no source"),
        ("--target . --project ..", "the project `..` is no folder"),
        ("--target . --branch 'a b'", "cannot be the name"),
        (
            "--target . --install-from https://token@example.com/covlens",
            "credentials",
        ),
    ] {
        let output = project.covlens(&format!("deploy-workflows {arguments}"));
        output.exits(2).says(complaint);
    }
    assert_eq!(git(&project, "status --porcelain"), "");

    let inner = project.covlens("deploy-workflows --target app --dry-run");
    inner.exits(0).says("with --project app/");
}

#[test]
fn choices_outlast_an_update() {
    let project = repository(&[("app/lib.py", ABCD), ("tool/main.go", "package main\n")]);
    let flags = "--target .. --branch live --install-from 'git@example.com:covlens#v1'";
    let first = project.covlens(&format!("-C app deploy-workflows {flags}"));
    assert!(!first.exits(0).stderr.contains("warning"));

    let second = project.covlens(DEPLOY).exits(0);
    let second = second.says("for python in `./app`, publishing the branch `live`");
    second.prints(&format!("Up to date: {DASHBOARD}"));
    let whole = project.covlens(&format!("{DEPLOY} --project ."));
    whole.exits(0).says("for go, python in `.`");
}

#[test]
fn the_branch_is_that_of_origin_or_has_a_usual_name_or_is_checked_out() {
    let project = repository(&PYTHON);
    let branch_is = |pattern: &str| {
        project.covlens(DEPLOY).exits(0);
        lint(&project).exits(0);
        let workflow = parsed(&project, DASHBOARD);
        assert_eq!(workflow["on"]["push"]["branches"][0], pattern);
    };
    git(&project, "checkout -qb 1.10");
    branch_is("main");
    git(&project, "branch -qD main");
    branch_is("1.10");
    let odd = r##""refs/remotes/origin/!c++/#it's\"$(x)""##;
    git(&project, &format!("update-ref {odd} HEAD"));
    git(
        &project,
        &format!("symbolic-ref refs/remotes/origin/HEAD {odd}"),
    );
    branch_is(r#"\!c\+\+/#it's"$(x)"#);
}

#[test]
fn an_expression_in_a_folders_name_stays_text() {
    let project = repository(&[("${{ github.token }}\u{2028}/lib.py", ABCD)]);
    let arguments = format!("{DEPLOY} --project '${{{{ github.token }}}}\u{2028}'");
    project.covlens(&arguments).exits(0);
    lint(&project).exits(0);
    assert_eq!(
        parsed(&project, MUTATE)["env"]["COVLENS_PROJECT"],
        "./${{ '${{' }} github.token }}\u{2028}"
    );
}

#[test]
fn actionlint_checks_the_scripts_too() {
    let project = deployed(&PYTHON);
    replace(&project, DASHBOARD, "-p \"$history\"", "-p $history");
    lint(&project).exits(1).prints("SC2086");
}
