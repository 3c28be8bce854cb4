//! Runs that are killed, interrupted or concurrent.

use std::fs;
use std::process::{Child, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::support::{ABCD, COVLENS, Output, Project, wait_until};

/// The second test starts a process that ignores polite signals, writes both ids, and hangs.
const HANGING: &str = "
import os, subprocess, time, lib
def test_done(): lib.a()
def test_hangs():
    lib.b()
    deaf = 'trap \"\" INT TERM HUP; echo; exec sleep 60'
    child = subprocess.Popen(['sh', '-c', deaf], stdout=subprocess.PIPE)
    child.stdout.readline()
    with open('pids.draft', 'w') as file: print(os.getpid(), child.pid, file=file)
    os.rename('pids.draft', 'pids')
    time.sleep(60)
def test_never(): lib.c()
";

fn hanging_project() -> Project {
    Project::with(&[("lib.py", ABCD), ("test_lib.py", HANGING)])
}

/// Returns covlens, and the ids of pytest and its child.
fn start_hanging(project: &Project) -> (Child, [Pid; 2]) {
    // A shell makes its background jobs, which these tests may be, ignore SIGINT.
    let mut command = project.command("env");
    command
        .args(["--default-signal=INT", COVLENS, "run", "--", "pytest"])
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let covlens = command.spawn().unwrap();
    wait_until("the test hangs", || project.root.join("pids").exists());
    (covlens, pids(project))
}

fn pids(project: &Project) -> [Pid; 2] {
    let text = fs::read_to_string(project.root.join("pids")).unwrap();
    let pids = text
        .split_whitespace()
        .map(|pid| Pid::from_raw(pid.parse().unwrap()));
    pids.collect::<Vec<_>>().try_into().unwrap()
}

fn wait_for_end_of(pid: Pid) {
    let state = || fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    wait_until("the process has ended", || {
        state().is_empty() || state().contains(") Z ")
    });
}

fn signal(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

fn assert_cut_short(project: &Project) {
    assert_eq!(
        project.outcomes(),
        ["test_done passed", "test_hangs interrupted"]
    );
    assert_eq!(project.tests_at("lib.py:2"), ["test_done"]);
    assert_eq!(project.tests_at("lib.py:4"), ["test_hangs"]);
    assert_eq!(project.json("report")["complete"], false);
    project
        .covlens("report --fail-under 1")
        .exits(2)
        .says("incomplete");
}

#[test]
fn finished_tests_survive_a_sigkill_of_the_runner() {
    let project = hanging_project();
    let (mut covlens, pids) = start_hanging(&project);
    pids.into_iter()
        .for_each(|pid| kill(pid, Signal::SIGKILL).unwrap());
    assert_eq!(covlens.wait().unwrap().code(), Some(137));
    assert_cut_short(&project);
}

#[test]
fn a_signal_to_covlens_ends_the_whole_group_and_keeps_the_hits() {
    for (stop, status) in [(Signal::SIGINT, 2), (Signal::SIGTERM, 143)] {
        let project = hanging_project();
        let (mut covlens, pids) = start_hanging(&project);
        signal(&covlens, stop);
        assert_eq!(covlens.wait().unwrap().code(), Some(status));
        pids.into_iter().for_each(wait_for_end_of);
        assert_cut_short(&project);
    }
}

/// Runs covlens on a terminal of its own, and types into it once `ready` exists.
fn type_at_terminal(project: &Project, command: &str, ready: &str, keys: &str) -> Output {
    let driver = "
import os, pty, signal, sys, time
ready, keys, *command = sys.argv[1:]
pid, terminal = pty.fork()
if pid == 0:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execv(command[0], command)
while not os.path.exists(ready):
    time.sleep(0.01)
os.write(terminal, keys.encode())
try:
    while chunk := os.read(terminal, 4096):
        sys.stdout.buffer.write(chunk)
except OSError:
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
";
    let mut python = project.command("python");
    Output::of(
        python
            .args(["-c", driver, ready, keys, COVLENS])
            .args(command.split(' ')),
    )
}

#[test]
fn ctrl_c_at_a_terminal_ends_the_whole_group() {
    let project = hanging_project();
    type_at_terminal(&project, "run -- pytest", "pids", "\x03")
        .exits(2)
        .prints("KeyboardInterrupt");
    pids(&project).into_iter().for_each(wait_for_end_of);
    assert_cut_short(&project);
}

#[test]
fn the_command_can_read_from_the_terminal() {
    let project = Project::with(&[("ask.py", "open('asked', 'w')\nprint(input().upper())\n")]);
    type_at_terminal(&project, "run -- python ask.py", "asked", "yes\n")
        .exits(0)
        .prints("YES");
}

#[test]
fn a_sigkill_of_covlens_leaves_the_last_record_whole() {
    let project = hanging_project();
    project.covlens("run -- pytest -k done").exits(0);
    let before = project.json("report");
    let (mut covlens, [pytest, child]) = start_hanging(&project);
    signal(&covlens, Signal::SIGKILL);
    covlens.wait().unwrap();
    wait_for_end_of(pytest);
    kill(child, Signal::SIGKILL).unwrap();
    assert_eq!(project.json("report"), before);

    project.covlens("run -- pytest -k done").exits(0);
    assert_eq!(
        fs::read_dir(project.root.join(".covlens/runs"))
            .unwrap()
            .count(),
        0
    );
}

#[test]
fn a_test_that_exits_the_runner_with_status_0_is_not_a_complete_run() {
    let tests = "import os, lib\ndef test_exits(): lib.a(); os._exit(0)\n";
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", tests)]);
    project
        .covlens("run -- pytest")
        .exits(0)
        .says("test_exits did not finish");
    assert_eq!(project.tests_at("lib.py:2"), ["test_exits"]);
}

#[test]
fn appends_that_run_at_once_all_count() {
    let tests = "import lib, pytest\n@pytest.mark.parametrize('name', 'abcd')\n\
                 def test_it(name): getattr(lib, name)()\n";
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", tests)]);
    std::thread::scope(|scope| {
        for name in ["a", "b", "c", "d"] {
            let command = format!("run --append -- pytest test_lib.py::test_it[{name}]");
            let project = &project;
            scope.spawn(move || project.covlens(&command).exits(0));
        }
    });
    assert_eq!(project.outcomes().len(), 4);
    assert_eq!(project.lines("lib.py", "missed"), [0_u64; 0]);
}
