//! Follows the workflow in docs/diff.md, with its own shell steps, on fresh checkouts.

use std::fs;
use std::path::Path;

use super::*;
use crate::support::{self, COVLENS, Output};

/// The lines of the step's `run: |` block.
fn script_of(step: &str) -> String {
    let page = fs::read_to_string(support::repository().join("docs/diff.md")).unwrap();
    let (_, rest) = page.split_once(&format!("- name: {step}\n")).expect(step);
    let (_, block) = rest.split_once("run: |\n").expect(step);
    let lines = block
        .lines()
        .take_while(|line| line.starts_with("          "));
    lines.collect::<Vec<_>>().join("\n")
}

fn run_step(project: &Project, step: &str) -> Output {
    Output::of(project.command("bash").args(["-e", "-c", &script_of(step)]))
}

/// As `actions/checkout` with `fetch-depth: 0`: every branch under `origin/`, and a detached head.
fn check_out(project: &mut Project, machine: &str, reference: &str) {
    enter(project, machine);
    let temporary = project.root.with_extension("temp");
    fs::create_dir(&project.root).unwrap();
    fs::create_dir(&temporary).unwrap();
    git(project, "init -q");
    git(project, "remote add origin ../project");
    git(
        project,
        &format!("fetch -q origin +refs/heads/*:refs/remotes/origin/* +{reference}:refs/build"),
    );
    git(project, "checkout -q --detach refs/build");
    let files = [
        ("RUNNER_TEMP", ""),
        ("GITHUB_STEP_SUMMARY", "summary.md"),
        ("GITHUB_OUTPUT", "output"),
    ];
    for (name, file) in files {
        project
            .env
            .insert(name, temporary.join(file).display().to_string());
    }
}

fn read(project: &Project, variable: &str) -> String {
    fs::read_to_string(&project.env[variable]).unwrap()
}

#[test]
fn a_pull_request_on_a_fresh_checkout_gets_its_lost_lines_from_the_cache() {
    let mut project = repository(&[
        ("pyproject.toml", ""),
        ("lib.py", ABCD),
        ("test_lib.py", TESTS),
    ]);
    let folder = Path::new(COVLENS).parent().unwrap().display();
    project
        .env
        .insert("PATH", format!("{folder}:{}", project.env["PATH"]));
    replace(&project, "test_lib.py", "lib.b()", "pass");
    edit(&project, "lib.py", 'c');
    commit(&project);
    git(&project, "checkout -q main");
    edit(&project, "lib.py", 'a');
    commit(&project);
    let main = git(&project, "rev-parse main");
    // GitHub builds the merge of a pull request into its base.
    git(&project, "checkout -q --detach");
    git(&project, "merge -qm merge topic");
    git(&project, "update-ref refs/pull/1/merge HEAD");

    check_out(&mut project, "push", "refs/heads/main");
    run_step(&project, "Test").exits(0);
    run_step(&project, "Export the record").exits(0);
    let cached = Path::new(&project.env["RUNNER_TEMP"]).join("base.covlens");

    project.env.insert("GITHUB_BASE_REF", "main".into());
    for (machine, is_cached) in [("hit", true), ("miss", false)] {
        check_out(&mut project, machine, "refs/pull/1/merge");
        run_step(&project, "Find the base").exits(0);
        assert_eq!(read(&project, "GITHUB_OUTPUT"), format!("commit={main}\n"));
        if is_cached {
            fs::copy(
                &cached,
                Path::new(&project.env["RUNNER_TEMP"]).join("base.covlens"),
            )
            .unwrap();
        }
        run_step(&project, "Test").exits(0);
        let judged = run_step(&project, "Judge the change").exits(1);
        let judged = judged.prints("::warning file=lib.py,line=6,endLine=6,title=Not covered");
        assert!(!judged.stderr.contains("warning"), "{}", judged.stderr);

        let lost = if is_cached { "4" } else { "" };
        let summary = read(&project, "GITHUB_STEP_SUMMARY");
        assert!(
            summary.contains(&format!("| lib.py | 0.0% (0/1) |  | 6 | {lost} |")),
            "{summary}"
        );
    }
}
