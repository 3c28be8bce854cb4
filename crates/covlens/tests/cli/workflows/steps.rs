//! Runs the workflows' own scripts, with a bare repository in GitHub's place.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use super::machine::Machine;
use super::*;

const BRANCH: &str = "live/$(x)";
const FOLDER: &str = "my app/it's: $(x) #*";
const IMPORT: &str = "Import the main branch's record";
const COMMIT: &str = "Commit the snapshot";

/// A project in an odd folder, on an odd branch.
struct Hosted {
    clone: Project,
    origin: PathBuf,
}

impl Hosted {
    fn new(flags: &str) -> Self {
        let clone = initialised(Project::with(&[]));
        git(&clone, &format!("checkout -qb '{BRANCH}'"));
        for (name, text) in PYTHON {
            clone.write(&format!("{FOLDER}/{name}"), text);
        }
        let arguments = format!("{DEPLOY} --project \"{FOLDER}\" {flags}");
        clone.covlens(&arguments).exits(0);
        lint(&clone).exits(0);
        commit(&clone);
        git(&clone, "init -q --bare ../origin");
        git(&clone, "remote add origin ../origin");
        git(&clone, "push -qu origin HEAD");
        let origin = clone.root.with_file_name("origin");
        Self { clone, origin }
    }

    fn machine(&self, workflow: &str) -> Machine {
        Machine::at(&self.origin, &format!("refs/heads/{BRANCH}"), workflow)
    }

    /// The first job of a push, with a real record beside a site and a snapshot that we made up.
    fn measured(&self) -> Machine {
        let machine = self.machine(DASHBOARD);
        machine.run(IMPORT).exits(0);
        machine.run("Run the pipeline").exits(0);
        machine.run("Collect the results").exits(0);
        machine
    }

    fn with_snapshot_of(&self, measured: &Machine) -> Machine {
        let machine = self.machine(DASHBOARD);
        machine.receive("snapshot", measured);
        machine
    }

    fn log(&self) -> Vec<String> {
        let log = git(
            &self.clone,
            &format!("-C ../origin log --format=%s '{BRANCH}'"),
        );
        log.lines().map(str::to_owned).collect()
    }

    fn set_hook(&self, script: &str) {
        let hook = self.origin.join("hooks/pre-receive");
        fs::write(&hook, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(hook, fs::Permissions::from_mode(0o755)).unwrap();
    }
}

#[test]
fn the_snapshot_is_committed_once_on_top_of_whatever_was_pushed_meanwhile() {
    let hosted = Hosted::new("");
    let measured = hosted.measured();
    assert_eq!(
        measured.read("output"),
        "has-site=true\nhas-snapshot=true\n"
    );
    assert!(measured.read("site/index.html").contains("lib.py"));

    let committer = hosted.with_snapshot_of(&measured);
    hosted.clone.write("later.txt", "");
    commit(&hosted.clone);
    git(&hosted.clone, "push -q");
    hosted.set_hook("test -e refused || { touch refused; exit 1; }");
    committer.run(COMMIT).exits(0).says("declined");
    hosted.with_snapshot_of(&measured).run(COMMIT).exits(0);

    let commit = &measured.checkout.env["GITHUB_SHA"][..12];
    let subject = format!("Add the covlens snapshot of {commit} [skip ci]");
    assert_eq!(hosted.log(), [&*subject, "change", "change"]);
    git(&hosted.clone, "pull -q");
    let shown = git(&hosted.clone, "show --name-only --format=%an");
    let start = format!("github-actions[bot]\n\n{FOLDER}/coverage_history/");
    assert!(shown.starts_with(&start), "{shown}");
    assert!(shown.ends_with(&format!("-{commit}.json")), "{shown}");
    assert_eq!(shown.lines().count(), 3);
}

#[test]
fn a_branch_that_takes_no_push_fails_the_job_with_a_hint() {
    let hosted = Hosted::new("");
    let committer = hosted.with_snapshot_of(&hosted.measured());
    hosted.set_hook("exit 1");
    committer.run(COMMIT).exits(1).prints("protect the branch");
    assert_eq!(hosted.log(), ["change"]);
}

#[test]
fn a_pull_request_is_compared_with_the_cached_record_although_a_snapshot_came_since() {
    let hosted = Hosted::new("");
    let measured = hosted.measured();
    hosted.with_snapshot_of(&measured).run(COMMIT).exits(0);
    let clone = &hosted.clone;
    git(clone, "pull -q");
    replace(clone, &format!("{FOLDER}/test_lib.py"), "lib.b()", "pass");
    replace(clone, &format!("{FOLDER}/lib.py"), "'c'", "'see'");
    commit(clone);
    git(clone, "push -q origin HEAD:refs/pull/1/merge");

    for (cache, lost) in [("hit", "4"), ("miss", ""), ("damaged", "")] {
        let mut machine = Machine::at(&hosted.origin, "refs/pull/1/merge", DASHBOARD);
        machine
            .checkout
            .env
            .insert("GITHUB_BASE_REF", BRANCH.into());
        match cache {
            "hit" => machine.receive("main.covlens", &measured),
            "damaged" => fs::write(machine.temp.join("main.covlens"), "covlens").unwrap(),
            _ => {}
        }
        machine.run(IMPORT).exits(0);
        machine.run("Test the pull request").exits(0);
        let report = machine.run("Report the coverage of the change").exits(0);
        report.prints("/lib.py,line=6,endLine=6,title=Not covered");
        machine.run("Report the mutants of the change").exits(0);

        let summary = machine.read("summary");
        let row = format!("| lib.py | 0.0% (0/1) |  | 6 | {lost} |");
        assert!(summary.contains(&row), "{summary}");
        assert!(summary.contains("not covered"), "{summary}");
    }
}

#[test]
fn the_scheduled_run_tries_a_seventh_of_the_mutants() {
    let hosted = Hosted::new("");
    let sums = "def e(n):\n    return n + 1 + 2 + 3 + 4\n";
    (hosted.clone).write(&format!("{FOLDER}/lib.py"), format!("{ABCD}{sums}"));
    commit(&hosted.clone);
    git(&hosted.clone, "push -q");
    let measured = hosted.measured();
    let count = |report: &Value| {
        report["files"]["lib.py"]["mutants"]
            .as_array()
            .unwrap()
            .len()
    };
    let all = count(&measured.checkout.json(&format!("-C \"{FOLDER}\" mutate")));
    assert!(all >= 7, "some days would have no mutant");

    for is_cached in [true, false] {
        let machine = hosted.machine(MUTATE);
        if is_cached {
            machine.receive("main.covlens", &measured);
        }
        machine.run(IMPORT).exits(0);
        machine.run("Try today's mutants").exits(0);
        let report = serde_json::from_str(&machine.read("mutants.json")).unwrap();
        assert!((all / 7..=all.div_ceil(7)).contains(&count(&report)));
        assert_eq!(report["totals"]["pending"], 0);
        assert!(machine.read("summary").starts_with("### Mutants, part "));
    }
}

#[test]
fn covlens_is_fetched_at_the_chosen_revision() {
    let source = repository(&[("version", "old")]);
    let old = git(&source, "rev-parse HEAD");
    git(&source, "tag -am first v1");
    source.write("version", "new");
    commit(&source);
    let new = git(&source, "rev-parse HEAD");

    let url = format!("file://{}", source.root.display());
    for (suffix, commit) in [("", &new), ("#v1", &old), (&format!("#{old}"), &old)] {
        let machine = Hosted::new(&format!("--install-from '{url}{suffix}'")).machine(MUTATE);
        machine.run("Fetch covlens").exits(0);
        assert!(machine.read("output").ends_with(&format!("-{commit}\n")));
        let version = if *commit == new { "new" } else { "old" };
        assert_eq!(machine.read("covlens-source/version"), version);
    }
}

#[test]
fn without_a_source_the_command_and_the_workflow_say_what_to_set() {
    let hosted = Hosted::new("");
    hosted.clone.covlens(DEPLOY).exits(0).says("COVLENS_SOURCE");
    let fetched = hosted.machine(MUTATE).run("Fetch covlens").exits(1);
    fetched.prints("::error::Set the repository variable COVLENS_SOURCE");
}
