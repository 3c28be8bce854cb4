//! Mutants that hang, crash or eat memory.

use super::{UNITTEST, mutated_under, project, times_noted};
use crate::mutate::mutate;

fn calling(expression: &str) -> String {
    format!(
        "import app\nclass Tests(unittest.TestCase):\n    def test_it(self):\n        {expression}\n"
    )
}

#[test]
fn an_endless_loop_is_caught_by_its_steps_also_if_it_swallows_errors_or_is_the_tests_own() {
    let app = "
def drain(items):
    while items:
        try:
            items.pop()
        except BaseException:
            pass
def shorten(items):
    del items[:]
";
    let test = "app.drain([1]); items = [1]\n        while items: app.shorten(items)";
    let project = project(app, &calling(test));
    let report = mutated_under(&project, UNITTEST);
    let mutants = report.mutants();
    let endless = mutants.iter().filter(|it| it.reason().contains("steps"));
    assert_eq!(endless.count(), 2);
    assert_eq!(times_noted(&project, "loaded"), 1);
}

#[test]
fn a_mutant_that_keeps_a_test_or_the_exit_waiting_times_out() {
    let app = "
import threading
def release(lock):
    lock.release()
def stop(event):
    event.set()
";
    let test = "lock = app.threading.Lock(); lock.acquire(); app.release(lock); lock.acquire()
        event = app.threading.Event(); app.threading.Thread(target=event.wait).start()
        app.stop(event)";
    let project = project(app, &calling(test));
    project.covlens(&format!("run -- {UNITTEST}")).exits(0);
    let report = mutate(&project, "--timeout 1");
    assert_eq!(report.with_status("Timeout").len(), 2);
}

#[test]
fn a_crash_kills_and_an_exit_with_success_does_not() {
    let app = "
import os
def crash(wanted):
    if wanted: os.kill(os.getpid(), 9)
def leave(wanted):
    if wanted: os._exit(0)
";
    let project = project(app, &calling("app.crash(False); app.leave(False)"));
    let report = mutated_under(&project, UNITTEST);
    assert_eq!(report.with_status("Killed"), ["4: wanted => not wanted"]);
    assert_eq!(report.with_status("Survived"), ["6: wanted => not wanted"]);
}

#[test]
fn a_mutant_that_eats_memory_is_stopped() {
    let app = "def fill(wanted, eat):\n    if wanted: eat()\n";
    // It ends by itself, at less than twice the limit.
    let eat = "lambda: [bytes([1]) * 2**26 for _ in range(48)] and __import__('time').sleep(1)";
    let project = project(app, &calling(&format!("app.fill(False, {eat})")));
    project.covlens(&format!("run -- {UNITTEST}")).exits(0);
    let report = mutate(&project, "--timeout 120");
    assert!(report.giving("not wanted").reason().contains("memory"));
}
