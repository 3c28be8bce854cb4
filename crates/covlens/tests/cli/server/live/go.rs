//! Go programs that are built from a mirror.

use super::*;
use crate::go::project as module;

pub const LIB: &str = r#"package lib; func A() string {
	return "a" }
func B() string {
	return "b" }
func C() string {
	return "c" }
func D() string {
	return "d" }
"#;

pub const MAIN: &str = r#"/* It prints
package main
*/
package main

import (
	"bufio"
	"fmt"
	"os"

	"example.com/m/lib"
)

func main() {
	functions := map[string]func() string{"a": lib.A, "b": lib.B, "c": lib.C, "d": lib.D}
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		fmt.Println(functions[input.Text()]())
	}
}
"#;

/// Returns a command that runs the program, with nothing of covlens around it.
fn built(project: &Project, flags: &str, build: &str) -> Command {
    project
        .covlens(&format!(
            "instrument --project shop --out ../mirror {flags}"
        ))
        .exits(0);
    let (mirror, program) = (
        project.root.with_file_name("mirror"),
        project.root.with_file_name("program"),
    );
    let mut go = project.command("go");
    go.args(["build", "-o"])
        .arg(&program)
        .args(build.split(' '));
    Output::of(go.current_dir(&mirror)).exits(0);
    std::fs::remove_dir_all(mirror).unwrap();
    let mut command = Command::new(program);
    command.env_clear();
    command
}

fn service(server: &Server) -> Project {
    server.welcomes(module(&[("lib/lib.go", LIB), ("main.go", MAIN)]))
}

#[test]
fn a_program_pushes_its_hits_through_an_outage_and_as_it_ends() {
    let (database, address) = (Database::sqlite(), free_address());
    let start = || database.serve_with(ADMIN, &["--listen", &address]);
    let server = start();
    let project = service(&server);
    let mut program = built(&project, "", "-race .");
    let mut service = Service::start(&mut program);
    tells_cases_apart(
        &server,
        &mut service,
        ("default", "lib/lib.go"),
        Duration::ZERO,
    );

    drop(server);
    service.calls("d");
    let server = start();
    shows(&project, "", "lib/lib.go", "abcd");
    assert_eq!(service.ends(), "");

    server.admin(
        "POST /api/v1/projects/shop/lanes/default/reset",
        Value::Null,
    );
    let mut brief = Service::start(&mut program);
    brief.calls("b");
    brief.ends();
    shows(&project, "", "lib/lib.go", "b");
}

#[test]
fn the_server_pulls_once_it_may_and_a_dead_instance_holds_up_nothing() {
    let database = Database::postgres();
    let (server, _replica) = (database.serve(), database.serve());
    let (project, address) = (service(&server), free_address());
    let mut service =
        Service::start(built(&project, "--source lib", ".").env("COVLENS_LISTEN", &address));
    service.calls("d");
    // Whoever else asks takes nothing away.
    let agent = ureq::Agent::config_builder()
        .proxy(None)
        .build()
        .new_agent();
    let ask = |receipts: Value| {
        let reply = agent
            .post(format!("http://{address}/covlens/hits"))
            .send(receipts.to_string());
        serde_json::from_reader::<_, Value>(reply.unwrap().into_body().into_reader()).unwrap()
    };
    wait_until("it has hits", || ask(json!([]))["slices"] != json!([]));
    let instance = ask(json!([]))["instance"].clone();
    ask(json!([{ "token": "a guess", "instance": instance, "through": 1000 }]));
    assert_eq!(called(&project, "", "lib/lib.go").unwrap(), "");

    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    for allowed in [silent.local_addr().unwrap().to_string(), address.clone()] {
        server.admin("POST /api/v1/pull-addresses", json!({ "address": allowed }));
    }
    shows(&project, "", "lib/lib.go", "d");
    tells_cases_apart(
        &server,
        &mut service,
        ("default", "lib/lib.go"),
        Duration::ZERO,
    );
    wait_until("it has forgotten what is stored", || {
        ask(json!([]))["slices"] == json!([])
    });
}

#[test]
fn a_program_reports_for_the_other_modules_that_it_is_built_from() {
    let database = Database::sqlite();
    let server = database.serve();
    let requirement = "require example.com/m/lib v0.0.0\nreplace example.com/m/lib => ./lib\n";
    let project = server.welcomes(module(&[
        (
            "go.mod",
            &format!("module example.com/m\ngo 1.21\n{requirement}"),
        ),
        ("main.go", MAIN),
        ("lib/go.mod", "module example.com/m/lib\ngo 1.12\n"),
        ("lib/lib.go", LIB),
        (
            "lib/generate.go",
            "//go:build ignore\n\npackage main\n\nfunc main() {}\n",
        ),
        ("unused/go.mod", "module example.com/unused\ngo 1.21\n"),
        ("unused/lib.go", LIB),
    ]));
    let mut service = Service::start(&mut built(&project, "", "."));
    service.calls("c");
    shows(&project, "", "lib/lib.go", "c");
    assert_eq!(called(&project, "", "unused/lib.go").unwrap(), "");
}
