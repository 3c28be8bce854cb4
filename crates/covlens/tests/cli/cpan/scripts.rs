//! Runs the scripts against a stand-in for cpanm.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::cart;
use super::server::{SUMMARY, Server, UPLOADS, report_route, upload};
use super::testers::Run;
use crate::support::{Output, Project};

/// Logs each argument in brackets, and cannot find Acme::Money 0.9.
const CPANM: &str = r#"#!/bin/sh
printf '[%s]' "$@" >> calls
echo >> calls
[ "$1" = --look ] && echo "LANG=$LANG LC_ALL=$LC_ALL PERL5LIB=$PERL5LIB"
[ "$2" != Acme::Money@0.9 ]
"#;

const HONEST_CALLS: [&str; 4] = [
    "[--notest][ExtUtils::MakeMaker@7.70]",
    "[--notest][Acme::Money@1.02]",
    "[--look][AUTHOR/Acme-Cart-1.10.tar.gz]",
    "[--look][Acme::Cart@1.10]",
];

const ATTACKS: [&str; 4] = [
    "\n>attacked\n",
    "$(>attacked)`>attacked`",
    "';>attacked;'\";>attacked;\"\\",
    "\r\u{1b}[2J\u{0}\u{202e}",
];

pub fn with_cpanm(server: &Server) -> Project {
    let mut project = cart(server);
    project.write("bin/cpanm", CPANM);
    let bin = project.root.join("bin");
    fs::set_permissions(bin.join("cpanm"), Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", bin.display(), project.env["PATH"]);
    project.env.insert("PATH", path);
    project
}

/// Also returns the calls of cpanm.
#[track_caller]
fn run(project: &Project, shell: &str, failure: &Value) -> (Output, Vec<String>) {
    project.write("calls", "");
    let script = failure["script"].as_str().unwrap();
    let output = project.plain(&format!("{shell} {script}")).exits(0);
    let calls = fs::read_to_string(project.root.join("calls")).unwrap();
    (output, calls.lines().map(str::to_owned).collect())
}

#[test]
fn a_script_pins_each_module_and_opens_the_release_in_the_locale_of_the_tester() {
    let mut project = with_cpanm(&Server::with(&[Run {
        locale: "de_DE.UTF-8",
        ..Run::graded("fail")
    }]));
    project.env.insert("LC_ALL", "C".to_owned());
    let (output, calls) = run(&project, "sh", &project.json("cpan-testers")["failures"][0]);
    assert_eq!(calls, HONEST_CALLS[..3]);
    let library = format!("{}/covlens/reproduce/", project.env["XDG_CACHE_HOME"]);
    output.prints(&format!("LANG=de_DE.UTF-8 LC_ALL= PERL5LIB={library}"));
}

#[test]
fn a_module_that_cannot_be_pinned_is_owned_up_to() {
    let with_money = |money| {
        let project = with_cpanm(&Server::with(&[Run {
            money,
            ..Run::graded("unknown")
        }]));
        let (output, calls) = run(&project, "sh", &project.json("cpan-testers")["failures"][0]);
        assert_eq!(calls.last().unwrap(), HONEST_CALLS[2]);
        output
    };
    with_money("0.9").says("may differ from the tester's: 1");
    with_money("n/a").prints("Acme::Money was missing");
    with_money("--sudo").prints("Left out: 1 module");
}

/// Copies of a value, in each of which one string or key ends in the attack.
fn tainted(value: &Value, attack: &str) -> Vec<Value> {
    let mut copies = Vec::new();
    match value {
        Value::String(text) => copies.push(json!(format!("{text}{attack}"))),
        Value::Array(items) => {
            let items = items.iter().flat_map(|it| tainted(it, attack));
            copies.extend(items.map(|it| json!([it])));
        }
        Value::Object(members) => {
            for (key, member) in members {
                let inner = tainted(member, attack)
                    .into_iter()
                    .map(|it| (key.clone(), it));
                for (key, member) in inner.chain([(format!("{key}{attack}"), member.clone())]) {
                    let mut copy = value.clone();
                    copy[key] = member;
                    copies.push(copy);
                }
            }
        }
        _ => {}
    }
    copies
}

/// Returns all that the scripts printed.
#[track_caller]
fn assert_harmless(server: &Server) -> String {
    let project = with_cpanm(server);
    let mut printed = String::new();
    let answer = project.json("cpan-testers --release 1.10 --top 500");
    let failures = answer["failures"].as_array().unwrap().iter();
    for failure in failures.filter(|it| it["script"].is_string()) {
        for shell in ["sh", "bash"] {
            let (output, calls) = run(&project, shell, failure);
            assert!(calls.last().unwrap().starts_with("[--look]"));
            assert!(
                calls.iter().all(|it| HONEST_CALLS.contains(&it.as_str())),
                "{calls:?}"
            );
            printed += &output.stdout;
        }
    }
    assert!(!project.root.join("attacked").exists());
    let all_text = project.covlens("cpan-testers --release 1.10").stdout + &printed;
    assert!(!all_text.contains(['\r', '\u{1b}', '\0', '\u{202e}']));
    printed
}

#[test]
fn an_attack_in_any_field_of_a_report_stays_text() {
    let failure = Run::graded("fail");
    for attack in ATTACKS {
        let mut reports = tainted(&failure.report("1.10"), attack);
        let letter = format!(
            "t/a.t{attack} (Wstat: 256)\nFailed test{attack}\nEnvironment variables:\n  LANG = C{attack}\n\
             Prerequisite modules loaded:\n  Module Need Have\n  Acme::Tax{attack} 0 x\n  Acme::Tax 0 1{}",
            attack.trim_start()
        );
        reports.push(json!({ "result": { "output": { "uncategorized": letter } } }));
        let server = Server::with(&vec![failure.clone(); reports.len()]);
        for (index, report) in reports.iter().enumerate() {
            server.reply(&report_route(index), 200, report);
        }
        let printed = assert_harmless(&server);
        assert_eq!(
            printed.matches("FAIL: Acme-Cart").count(),
            2 * reports.len()
        );
    }
}

#[test]
fn an_attack_in_any_field_of_a_summary_or_an_upload_stays_text() {
    let failure = Run::graded("fail");
    let mut printed = String::new();
    for attack in ATTACKS {
        let count = tainted(&failure.row("1.10", 0), attack).len();
        let server = Server::with(&vec![failure.clone(); count]);
        let rows = (0..count).map(|it| tainted(&failure.row("1.10", it), attack).remove(it));
        server.reply(SUMMARY, 200, rows.collect::<Value>());
        printed += &assert_harmless(&server);

        let server = Server::with(std::slice::from_ref(&failure));
        for key in ["dist", "version", "author", "filename", "released"] {
            let mut upload = upload("1.10", 1);
            upload[key] = tainted(&upload[key], attack).remove(0);
            server.reply(UPLOADS, 200, json!([upload]));
            assert!(assert_harmless(&server).contains("FAIL: Acme-Cart 1.10\n"));
        }
    }
    assert!(printed.contains("System: linux >attacked 6.1\n"));
    assert!(printed.contains("System: linux$(>attacked)`>attacked` 6.1\n"));
}
