//! Crashes, replicas, upgrades, and what operators watch.

use std::sync::Barrier;
use std::thread;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::*;

on_both! {
    fn an_acknowledged_upload_survives_sigkill_and_counts_once(database) {
        let server = database.serve();
        let project = library(&server);
        run_and_push(&project, "--project shop");
        drop(server);

        let server = database.serve();
        let project = server.welcomes(project);
        assert_eq!(project.json("report --project shop")["totals"]["lines"], ratio(6, 8));
        project.covlens("push --project shop").exits(0).says("already");
        assert_eq!(server.builds("shop").len(), 1);
    }

    fn two_replicas_start_and_take_uploads_at_once(database) {
        let replicas = thread::scope(|scope| {
            let starting = [(); 2].map(|()| scope.spawn(|| database.serve()));
            starting.map(|it| it.join().unwrap())
        });
        let project = app(&replicas[0]);
        import(&project, "", &[1]);
        let start = Barrier::new(12);
        let outcomes = thread::scope(|scope| {
            let mut pushes = Vec::new();
            for flags in ["--label a", "--label b", "--label c", "--label d", "--branch e", "--branch f"] {
                for replica in &replicas {
                    let line = format!("push --project app --server {} {flags}", replica.url);
                    let (start, project) = (&start, &project);
                    pushes.push(scope.spawn(move || {
                        start.wait();
                        project.covlens(&line).exits(0).stderr
                    }));
                }
            }
            Vec::from_iter(pushes.into_iter().map(|it| it.join().unwrap()))
        });
        assert_eq!(outcomes.iter().filter(|it| it.contains("already")).count(), 6);
        let builds = replicas[0].builds("app");
        assert_eq!(builds, replicas[1].builds("app"));
        assert_eq!(builds.len(), 3);
        let of_main = builds.iter().find(|it| it["branch"] == "main").unwrap();
        assert_eq!(of_main["labels"], json!(["a", "b", "c", "d"]));
        // The file, and the empty text that it had before the first commit.
        assert_eq!(database.count("sources"), 2);
    }

    fn a_database_of_a_later_version_is_refused(database) {
        drop(database.serve());
        database.ask("INSERT INTO migrations VALUES (999)");
        let serve = format!("serve --listen 127.0.0.1:0 --database {}", database.address);
        Project::with(&[]).covlens(&serve).exits(2).says("version 999").says("upgrade covlens");
    }

    fn metrics_and_the_log_tell_of_requests_until_sigterm(database) {
        let mut server = database.serve();
        server.token("shop", "read");
        let metrics = server.get("/metrics").text();
        let counted = r#"covlens_http_requests_total{method="PUT",route="/api/v1/projects/{project}",status="200"} 1"#;
        assert!(metrics.contains(counted), "{metrics}");

        kill(Pid::from_raw(server.process.id() as i32), Signal::SIGTERM).unwrap();
        assert!(server.process.wait().unwrap().success());
        let log = server.log();
        let lines = Vec::from_iter(log.lines().map(|it| it.parse::<Value>().unwrap()));
        let request = lines.iter().find(|it| it["path"] == "/api/v1/projects/shop").unwrap();
        assert_eq!((&request["status"], &request["caller"]), (&json!(200), &json!("COVLENS_TOKEN")));
        assert_eq!(lines.last().unwrap()["event"], "stopped");
    }
}

#[test]
fn the_server_outlasts_the_loss_of_its_connections() {
    let database = Database::postgres();
    let server = database.serve();
    server.token("shop", "read");
    database.ask(
        "SELECT CAST(pg_terminate_backend(pid, 10000) AS TEXT) FROM pg_stat_activity
         WHERE datname = current_database() AND pid <> pg_backend_pid()",
    );
    server.get("/api/v1/projects/shop");
}

#[test]
fn a_database_that_cannot_be_used_is_named_without_its_password() {
    let project = Project::with(&[("notes.txt", &"no database\n".repeat(99))]);
    let serve = |address: &str| {
        let output = project.covlens(&format!("serve --listen 127.0.0.1:0 --database {address}"));
        assert!(!output.stderr.contains("secret"), "{}", output.stderr);
        output.exits(2)
    };
    serve("notes.txt").says("not a database");
    serve("mysql://me:secret@localhost/db").says("postgres://");
    let no_socket = project.root.display().to_string().replace('/', "%2F");
    serve(&format!("postgres://me:secret@{no_socket}/db")).says("cannot open the database");
}

#[test]
fn the_description_is_valid_openapi_and_the_answers_follow_it() {
    let (server, _) = Server::start(ADMIN, &[]);
    let (shop, _bank) = super::requirements::two_projects(&server);
    require(&server, "checkout", &["shop pay", "bank typo"]);
    server.token("shop", "read");
    shop.covlens("run --project shop --lane staging").exits(0);
    let start = "POST /api/v1/projects/shop/lanes/staging/start";
    server.admin(start, json!({ "name": "checkout" }));
    let description = server.send("GET /openapi.json", &[], &[]).json();
    let mut answers = json!({});
    for (path, operations) in description["paths"].as_object().unwrap() {
        if operations["get"]["responses"]["200"]["content"]["application/json"]["schema"]
            .is_object()
        {
            let address = path.replace("{project}", "shop").replace("{build}", "1");
            let address = address.replace("{lane}", "staging");
            answers[path] = server
                .get(&address.replace("{requirement}", "checkout"))
                .json();
        }
    }
    shop.write("openapi.json", description.to_string());
    shop.write("answers.json", answers.to_string());
    let check = "
import json, jsonschema, openapi_spec_validator
description, answers = (json.load(open(name)) for name in ('openapi.json', 'answers.json'))
openapi_spec_validator.validate(description)
for path, answer in answers.items():
    content = description['paths'][path]['get']['responses']['200']['content']
    schema = content['application/json']['schema'] | {'components': description['components']}
    jsonschema.validate(answer, schema)
    print(path)
";
    let checked = shop.tool("readers/bin/python", &["-c", check]).exits(0);
    checked.prints("/api/v1/requirements/{requirement}");
}
