//! `covlens run --server`.

use super::*;
use crate::javascript::Tools;

const LIB_PERL: &str = "\
sub a {
  return 'a' }
sub b {
  return 'b' }
sub c {
  return 'c' }
$| = 1;
while (my $name = <STDIN>) { chomp $name; print main->can($name)->(), qq{\\n} }
";

const LIB_RUST: &str = r#"fn a() -> char {
    'a' }
fn b() -> char {
    'b' }
fn c() -> char {
    'c' }
fn main() {
    for name in std::io::stdin().lines().map(Result::unwrap) {
        println!("{}", if name == "a" { a() } else if name == "b" { b() } else { c() });
    }
}
"#;

#[track_caller]
fn reports_live(project: Project, path: &str, command: &str, pause: Duration) {
    let database = Database::sqlite();
    let server = database.serve();
    let project = server.welcomes(project);
    let mut service = Service::run(&project, "", command);
    tells_cases_apart(&server, &mut service, ("default", path), pause);
    let messages = service.ends();
    assert!(
        messages.contains("/projects/shop/lanes/default"),
        "{messages}"
    );
    assert!(!messages.contains("warning"), "{messages}");
    assert_eq!(
        covered(&project, "", path),
        Some(project.lines(path, "covered"))
    );
}

#[test]
fn python_reports_live() {
    let project = Project::with(&[("lib.py", ABCD), ("service.py", SERVICE)]);
    reports_live(project, "lib.py", "python service.py", Duration::ZERO);
}

#[test]
fn javascript_reports_live() {
    let project = crate::javascript::project_on(Tools::Usual, &[("lib.js", javascript::SERVICE)]);
    reports_live(project, "lib.js", "node lib.js", Duration::ZERO);
}

#[test]
fn go_reports_live() {
    let project = crate::go::project(&[("lib/lib.go", go::LIB), ("main.go", go::MAIN)]);
    reports_live(project, "lib/lib.go", "go run .", Duration::ZERO);
}

#[test]
fn rust_reports_live() {
    let project = crate::rust::project(&[("src/main.rs", LIB_RUST)]);
    reports_live(project, "src/main.rs", "cargo run --quiet", Duration::ZERO);
}

#[test]
fn perl_reports_live_to_the_second() {
    let project = Project::with(&[("service.pl", LIB_PERL)]);
    reports_live(
        project,
        "service.pl",
        "perl service.pl",
        Duration::from_millis(1200),
    );
}

#[test]
fn a_suite_that_reports_live_has_the_same_record_as_ever() {
    let database = Database::sqlite();
    let server = database.serve();
    let project = library(&server);
    project.write(
        "test_lib.py",
        TESTS.replace("assert lib.a()", "lib.a(); __import__('time').sleep(0.5)"),
    );
    project.covlens("run --project shop").exits(0);
    assert_eq!(project.tests_at("lib.py:2"), ["test_a"]);
    assert_eq!(project.tests_at("lib.py:4"), ["test_b"]);
    assert_eq!(called(&project, "--lane main", "lib.py").unwrap(), "ab");
}

#[test]
fn a_service_runs_while_its_server_is_silent_or_refuses() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let database = Database::sqlite();
    let server = database.serve();
    let mut project = python_service(&server);
    serving(
        &project,
        &format!("--server http://{}", silent.local_addr().unwrap()),
    )
    .calls("a");

    project.env.insert("COVLENS_TOKEN", "wrong".to_owned());
    let output = project.covlens("run --project shop -- python -c 'import lib; exit(3)'");
    output
        .exits(3)
        .says("the token is wrong")
        .says("only the local record has");
    assert_eq!(project.lines("lib.py", "covered"), [1, 3, 5, 7]);
    project
        .covlens("run --lane x -- python lib.py")
        .exits(2)
        .says("--project");
}

on_both! {
    fn hits_arrive_once_the_server_is_back(database) {
        let address = free_address();
        let start = || database.serve_with(ADMIN, &["--listen", &address]);
        let project = python_service(&start());
        let mut service = serving(&project, "");
        service.calls("a");

        let server = start();
        shows(&project, "", "lib.py", "a");
        mark(&server, "main", "start", "across a restart");
        drop(server);
        service.calls("b");

        let server = start();
        mark(&server, "main", "stop", "across a restart");
        shows(&project, "", "lib.py", "ab");
        assert_eq!(cases_at(&server, "main", "lib.py", 4), ["across a restart"]);
        service.ends();
    }

    fn instances_and_restarts_add_up_and_a_killed_one_spoils_nothing(database) {
        let server = database.serve();
        let project = python_service(&server);
        let (mut first, mut second) = (serving(&project, ""), serving(&project, ""));
        first.calls("a");
        second.calls("b");
        shows(&project, "", "lib.py", "ab");
        drop(first);
        second.calls("c");
        second.ends();
        exercise(&project, "", &["d"]);
        assert_eq!(called(&project, "--lane MAIN", "lib.py").unwrap(), "abcd");
        assert_eq!(project.json("report --project shop")["complete"], true);
        assert_eq!(database.count("deployments"), 1);
    }
}
