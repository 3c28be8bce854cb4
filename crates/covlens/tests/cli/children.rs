//! Processes and threads count towards the test that started them.

use crate::support::{ABCD, EVERY_PYTHON, MAIN_PYTHON, Project};

const WAYS_TO_START: &str = r#"
import concurrent.futures, multiprocessing, os, signal, subprocess, sys, threading, pytest, lib
CALL = [sys.executable, '-c', 'import lib; lib.a()']

def test_first(): lib.b()
def test_inherited(): subprocess.check_call(CALL)
def test_clean_env(): subprocess.check_call(CALL, env={})
def test_own_path(): subprocess.check_call(CALL, env={**os.environ, 'PYTHONPATH': '.'})
def test_posix_spawn(): subprocess.check_call(CALL, env=dict(os.environ), close_fds=False)
def test_shell(): subprocess.check_call('python script.py', shell=True, env=dict(os.environ))
def test_shell_sets_path(): subprocess.check_call('PYTHONPATH=. python -c "import lib; lib.a()"', shell=True)
def test_script_on_path(tmp_path):
    (tmp_path / 'tool').write_text(f'#!{sys.executable}\nimport lib\nlib.a()\n')
    (tmp_path / 'tool').chmod(0o755)
    subprocess.check_call(['tool'], env={'PATH': str(tmp_path), 'PYTHONPATH': '.'})
def test_system(monkeypatch):
    monkeypatch.setenv('PYTHONPATH', '.')
    assert os.system('python script.py') == 0
def test_exec():
    assert os.spawnve(os.P_WAIT, sys.executable, CALL, os.environ) == 0
def test_fork_and_exit():
    if os.fork() == 0:
        lib.a()
        os._exit(0)
    os.wait()
@pytest.mark.parametrize('number', [signal.SIGTERM, signal.SIGKILL], ids=['term', 'kill'])
def test_signal(number):
    code = f'import os, lib; lib.a(); os.kill(os.getpid(), {int(number)})'
    assert subprocess.call([sys.executable, '-c', code]) == -number
@pytest.mark.parametrize('turn', [1, 2])
@pytest.mark.parametrize('method', ['fork', 'spawn', 'forkserver'])
def test_pool(method, turn):
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply(lib.a) == 'a'
def test_thread():
    with concurrent.futures.ThreadPoolExecutor() as pool:
        pool.submit(lib.a).result()
def test_last(): lib.b()
"#;

fn check_ways_to_start(version: &str) {
    let files = [
        ("lib.py", ABCD),
        ("script.py", "import lib\nlib.a()\n"),
        ("test_lib.py", WAYS_TO_START),
    ];
    let project = Project::with(&files).on_python(version);
    project.covlens("run -- python -m pytest").exits(0);
    let mut starters: Vec<_> = project.tests("tests").into_keys().collect();
    starters.retain(|name| name != "test_first" && name != "test_last");
    assert_eq!(starters.len(), 19);
    assert_eq!(project.tests_at("lib.py:2"), starters, "on {version}");
    assert_eq!(project.tests_at("lib.py:4"), ["test_first", "test_last"]);
    assert_eq!(
        project.tests_at("script.py:2"),
        ["test_shell", "test_system"]
    );
    assert_eq!(project.json("report")["complete"], true);
}

#[test]
fn every_way_to_start_and_end_a_child_keeps_its_hits() {
    check_ways_to_start(MAIN_PYTHON);
}

#[test]
fn every_way_to_start_and_end_a_child_keeps_its_hits_on_every_python() {
    EVERY_PYTHON
        .into_iter()
        .filter(|it| *it != MAIN_PYTHON)
        .for_each(check_ways_to_start);
}

#[test]
fn what_outlives_its_test_still_counts_for_it() {
    let tests = "
import subprocess, sys, threading, lib
go = threading.Event()
thread = threading.Thread(target=lambda: go.wait() and lib.a())
def test_starts():
    global child
    thread.start()
    child = subprocess.Popen([sys.executable, '-c', 'import lib; input(); lib.b()'], stdin=-1)
def test_between(): lib.c()
def test_releases():
    go.set()
    thread.join()
    child.communicate(b'go')
";
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", tests)]);
    project.covlens("run -- pytest").exits(0);
    // The thread may well be working for the test that is running, so that counts too.
    assert_eq!(
        project.tests_at("lib.py:2"),
        ["test_releases", "test_starts"]
    );
    assert_eq!(project.tests_at("lib.py:4"), ["test_starts"]);
    assert_eq!(project.tests_at("lib.py:6"), ["test_between"]);
}

#[test]
fn a_busy_thread_loses_no_hits_at_the_boundaries() {
    let tests = "
import sys, threading, pytest, lib
sys.setswitchinterval(1e-6)
def spin():
    while True: lib.a()
threading.Thread(target=spin, daemon=True).start()
@pytest.mark.parametrize('turn', range(100))
def test_calls(turn): lib.a()
";
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", tests)]);
    project.covlens("run -- pytest").exits(0);
    assert_eq!(project.tests_at("lib.py:2").len(), 100);
}

#[test]
fn counts_add_up_over_forks() {
    let main =
        "import os, lib\nlib.a()\nchild = os.fork()\nlib.a()\nif child: os.wait()\nos._exit(0)\n";
    let project = Project::with(&[("lib.py", ABCD), ("main.py", main)]);
    project.covlens("run --counts -- python main.py").exits(0);
    assert_eq!(
        project.json("report lib.py")["files"][0]["functions"][0]["count"],
        3
    );
}

#[test]
fn a_function_pickled_by_value_runs_anywhere_and_is_measured_where_it_can_be() {
    let main = "
import cloudpickle, subprocess, sys
def work():
    return 'done' or 'never'
code = 'import pickle, sys; print(pickle.load(sys.stdin.buffer)())'
for flags in ([], ['-E']):
    subprocess.run([sys.executable, *flags, '-c', code], input=cloudpickle.dumps(work), check=True)
";
    let project = Project::with(&[("main.py", main)]);
    project
        .covlens("run -- python main.py")
        .exits(0)
        .prints("done\ndone\n");
    assert!(project.lines("main.py", "covered").contains(&4));
}

#[test]
fn a_child_that_shuts_the_runtime_out_is_named() {
    let main = "import subprocess, sys\nsubprocess.check_call([sys.executable, '-I', 'lib.py'])\n";
    let project = Project::with(&[("lib.py", ABCD), ("main.py", main)]);
    project
        .covlens("run -- python main.py")
        .exits(0)
        .says("lib.py:1: ran in a child started with -I");
}
