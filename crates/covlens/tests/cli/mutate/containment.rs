//! Mutants that misbehave, and runs that are cut short.

use std::fs;
use std::process::{Child, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::mutate;
use crate::support::{COVLENS, Project, wait_until};

const FORMULAS: &str = "def first(x):\n    return x + 2\ndef second(x):\n    return x + 3\n";

/// The mutants of `second` lead to `trouble`.
fn troubled(trouble: &str) -> Project {
    let tests = format!(
        "import lib, os, pathlib, subprocess, time
def test_first():
    assert lib.first(1) == 3
def test_second():
    if lib.second(1) == 5:
        {trouble}
    assert lib.second(1) == 4
"
    );
    Project::with(&[("lib.py", FORMULAS), ("test_lib.py", &tests)])
}

fn processes_in(project: &Project) -> usize {
    let processes = fs::read_dir("/proc").unwrap().flatten();
    let folders = processes.filter_map(|it| fs::read_link(it.path().join("cwd")).ok());
    folders.filter(|it| it.starts_with(&project.root)).count()
}

#[test]
fn a_mutant_that_hangs_times_out_and_leaves_no_daemon() {
    let daemon = "subprocess.run('setsid env -i sleep 100 &', shell=True); time.sleep(100)";
    let project = troubled(daemon);
    let report = mutate(&project, "--timeout 2");
    assert_eq!(report.giving("x + 4").status(), "Timeout");
    assert_eq!(report.giving("x - 3").status(), "Killed");
    assert_eq!(processes_in(&project), 0);
}

#[test]
fn a_mutant_that_eats_memory_or_forks_is_stopped_at_a_limit() {
    let troubles = [
        (
            "food = [b'x' * 2**27 for _ in range(22)]; time.sleep(100)",
            "memory",
        ),
        (
            "os.system('for n in $(seq 600); do sleep 100 & done; wait')",
            "processes",
        ),
    ];
    for (trouble, limit) in troubles {
        let project = troubled(trouble);
        let report = mutate(&project, "--timeout 90");
        let mutant = report.giving("x + 4");
        assert!(mutant.reason().contains(limit), "{}", mutant.json);
        assert_eq!(processes_in(&project), 0);
    }
}

#[test]
fn a_mutant_that_ends_its_process_is_killed_by_the_running_test() {
    for trouble in ["os.abort()", "os._exit(3)"] {
        let report = mutate(&troubled(trouble), "");
        assert_eq!(report.giving("x + 4").killer(), "test_lib.py::test_second");
    }
}

fn start_until_stuck(project: &Project) -> Child {
    let mut command = project.command(COVLENS);
    command.args(["mutate", "--jobs", "1", "--timeout", "100"]);
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    wait_until("a trial is stuck", || {
        project.root.join("../stuck").exists()
    });
    child.unwrap()
}

#[test]
fn however_a_run_is_ended_it_leaves_no_process_and_the_next_goes_on_from_there() {
    for signal in [Signal::SIGTERM, Signal::SIGKILL] {
        let once = "os.path.exists('../stuck') or os.system('touch ../stuck; setsid sleep 100')";
        let project = troubled(once);
        let mut child = start_until_stuck(&project);
        kill(Pid::from_raw(child.id() as i32), signal).unwrap();
        assert!(!child.wait().unwrap().success());
        wait_until("all processes are gone", || processes_in(&project) == 0);
        assert_eq!(
            fs::read_to_string(project.root.join("lib.py")).unwrap(),
            FORMULAS
        );

        let report = mutate(&project, "");
        let of_first = report.mutants().iter().filter(|it| it.line() == 2).count();
        let reused = report.0["reused"].as_u64().unwrap() as usize;
        assert!((of_first..report.mutants().len()).contains(&reused));
        assert_eq!(report.with_status("Killed").len(), report.mutants().len());
    }
}

#[test]
fn an_edit_during_the_run_voids_it() {
    let project = troubled("open('lib.py', 'a').write('LIMIT = 1\\n')");
    (project.covlens("mutate").exits(2)).says("lib.py changed while mutants were being tried");
}
