//! Live coverage, of real programs.

mod actionscript;
mod cases;
mod example;
mod go;
mod javascript;
mod lanes;
mod protocol;
mod running;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use super::*;
use crate::support::{COVLENS, Output, wait_until};

/// It calls the functions of `lib.py` that its input names.
const SERVICE: &str = "\
import sys, lib
for name in sys.stdin:
    print(getattr(lib, name.strip())(), flush=True)
";

/// A program that answers each line with one.
struct Service {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Service {
    fn start(command: &mut Command) -> Self {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        Self { process, answers }
    }

    /// Under `covlens run`, for the project `shop`.
    fn run(project: &Project, flags: &str, command: &str) -> Self {
        let words = shlex::split(&format!("run --project shop {flags} -- {command}"));
        Self::start(project.command(COVLENS).args(words.unwrap()))
    }

    #[track_caller]
    fn calls(&mut self, function: &str) {
        writeln!(self.process.stdin.as_ref().unwrap(), "{function}").unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        assert!(answer.starts_with(function), "{answer:?}");
    }

    /// Returns its standard error.
    #[track_caller]
    fn ends(mut self) -> String {
        drop(self.process.stdin.take());
        let messages = std::io::read_to_string(self.process.stderr.take().unwrap()).unwrap();
        assert!(self.process.wait().unwrap().success(), "{messages}");
        messages
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

/// On `main`.
fn python_service(server: &Server) -> Project {
    let project = initialised(Project::with(&[("lib.py", ABCD), ("service.py", SERVICE)]));
    commit(&project);
    server.welcomes(project)
}

fn serving(project: &Project, flags: &str) -> Service {
    Service::run(project, flags, "python service.py")
}

/// Runs the service for just these calls.
#[track_caller]
fn exercise(project: &Project, flags: &str, functions: &[&str]) {
    let mut service = serving(project, flags);
    functions.iter().for_each(|it| service.calls(it));
    service.ends();
}

/// `None` while the server has no such file.
fn covered(project: &Project, flags: &str, path: &str) -> Option<Vec<u64>> {
    let output = project.covlens(&format!("report --project shop --format json {flags}"));
    let report: Value = serde_json::from_str(&output.stdout).ok()?;
    let file = report["files"]
        .as_array()?
        .iter()
        .find(|it| it["path"] == path)?;
    serde_json::from_value(file["covered_lines"].clone()).ok()
}

/// Of `ABCD`'s functions, or of any others that each end on an even line up to 8.
fn called(project: &Project, flags: &str, path: &str) -> Option<String> {
    let lines = covered(project, flags, path)?;
    let functions = (1..=4)
        .zip('a'..)
        .filter(|(number, _)| lines.contains(&(number * 2)));
    Some(functions.map(|(_, name)| name).collect())
}

#[track_caller]
fn comes_to<T: PartialEq + std::fmt::Debug>(expected: T, mut present: impl FnMut() -> T) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while present() != expected && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(100));
    }
    assert_eq!(present(), expected);
}

#[track_caller]
fn shows(project: &Project, flags: &str, path: &str, functions: &str) {
    comes_to(Some(functions.to_owned()), || called(project, flags, path));
}

/// `action` is `start` or `stop`. It waits for the lane.
#[track_caller]
fn mark(server: &Server, lane: &str, action: &str, case: &str) -> harness::Reply {
    let lane = format!("/api/v1/projects/shop/lanes/{lane}");
    wait_until("the lane is there", || {
        server
            .call(ADMIN, &format!("GET {lane}"), Value::Null)
            .status
            == 200
    });
    server.admin(&format!("POST {lane}/{action}"), json!({ "name": case }))
}

#[track_caller]
fn in_case(server: &Server, lane: &str, case: &str, work: impl FnOnce()) {
    mark(server, lane, "start", case);
    work();
    mark(server, lane, "stop", case);
}

/// The names of the lane's cases that have reached the line.
fn cases_at(server: &Server, lane: &str, path: &str, line: u32) -> Vec<String> {
    let lane = server
        .get(&format!("/api/v1/projects/shop/lanes/{lane}"))
        .json();
    let address = format!(
        "/api/v1/projects/shop/builds/{}/record",
        lane["build"]["id"]
    );
    let record = covlens_store::parcel::unpack(&server.get(&address).body, 64)
        .unwrap()
        .0
        .record;
    let file = record.file(&path.to_owned().try_into().unwrap()).unwrap();
    let on_line = file.outline.statements.iter().filter(|it| it.line == line);
    let slots = covlens_model::Hits::from_iter(on_line.map(|it| file.first_slot + it.probe));
    let reaching = record
        .tests
        .iter()
        .filter(|it| !it.hits.is_disjoint(&slots));
    reaching.map(|it| it.id.clone()).collect()
}

/// `a` runs before, between and in both cases, and `b` in the first alone.
#[track_caller]
fn tells_cases_apart(
    server: &Server,
    service: &mut Service,
    (lane, path): (&str, &str),
    pause: Duration,
) {
    service.calls("a");
    std::thread::sleep(pause);
    in_case(server, lane, "first", || {
        ["a", "b"].iter().for_each(|it| service.calls(it))
    });
    std::thread::sleep(pause);
    in_case(server, lane, "second", || {
        ["a", "c"].iter().for_each(|it| service.calls(it))
    });
    comes_to("first second / first / second".to_owned(), || {
        [2, 4, 6]
            .map(|line| cases_at(server, lane, path, line).join(" "))
            .join(" / ")
    });
}

fn free_address() -> String {
    TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .to_string()
}
