//! Random programs have and take the same paths on a real toolchain as on a machine of our own.

mod dialects;
mod generator;
mod machine;
mod writer;

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::json;

use self::dialects::{Dialect, GO, JAVASCRIPT, PERL, PYTHON, RUST};
use self::generator::Generator;
use self::machine::Dice;
use self::writer::Writer;
use super::missed_paths;
use crate::javascript::{Tools, project_on};
use crate::support::{EVERY_PYTHON, Project};

const FUNCTIONS: usize = 60;
const CALLS: usize = 12;

fn agrees(project: &Project, dialect: &'static Dialect, command: &str, seed: u64) {
    let mut generator = Generator {
        out: Writer::new(dialect),
        rng: Rng::with_seed(seed),
        depth: 0,
        has_result: false,
    };
    let names = Vec::from_iter((0..FUNCTIONS).map(|number| format!("random{number}")));
    let functions = Vec::from_iter(names.iter().map(|name| generator.function(name)));
    let mut rows = generator.out.rows;
    let [opening, call, closing] = dialect.main;
    rows.push(opening.to_owned());
    rows.extend(
        names
            .iter()
            .flat_map(|name| vec![call.replace('$', name); CALLS]),
    );
    rows.push(closing.to_owned());
    let file = command.rsplit(' ').next().unwrap();
    project.write(file, rows.join("\n"));

    let output = project
        .covlens(&format!("run --paths -- {command}"))
        .exits(0);
    let report = project.json(&format!("report {file}"));
    assert_eq!(report["skipped"], json!([]));
    let listed = report["files"][0]["functions"].as_array().unwrap();
    let mut dice = Dice(1);
    let mut taken_count = 0;
    for (name, function) in names.iter().zip(&functions) {
        let mut taken = BTreeSet::new();
        for _ in 0..CALLS {
            function.call(0, &mut dice, &mut taken);
        }
        let all = function.all_paths();
        let line = |address: usize| function.code[address].line as u64;
        let missed = all.difference(&taken);
        let mut missed = Vec::from_iter(missed.map(|it| (line(it.0), line(it.1), it.2.map(line))));
        missed.sort();

        let own_rows = line(0) as usize..=line(function.code.len() - 1) as usize;
        let text = String::from_iter(own_rows.map(|it| format!("{it} {}\n", rows[it - 1])));
        assert_eq!(missed_paths(&report, name), missed, "seed {seed}:\n{text}");
        let figures = listed.iter().find(|it| it["name"] == **name).unwrap();
        let expected = json!({ "covered": taken.len(), "total": all.len() });
        assert_eq!(figures["totals"]["paths"], expected, "seed {seed}:\n{text}");
        taken_count += taken.len();
    }
    assert!(taken_count > 5 * FUNCTIONS, "only {taken_count} paths ran");
    assert_eq!(output.stdout.trim(), dice.0.to_string());
}

#[test]
fn in_python() {
    for seed in 0..3 {
        agrees(&Project::with(&[]), &PYTHON, "python main.py", seed);
    }
}

#[test]
fn in_python_with_match_on_every_python() {
    for (seed, version) in (10..).zip(EVERY_PYTHON).filter(|it| it.1 != "3.9") {
        let project = Project::with(&[]).on_python(version);
        agrees(&project, &PYTHON, "python main.py", seed);
    }
}

#[test]
fn in_javascript_and_typescript() {
    for (seed, command) in (0..4).zip(["node main.js", "node main.ts"].iter().cycle()) {
        agrees(&project_on(Tools::Newer, &[]), &JAVASCRIPT, command, seed);
    }
}

#[test]
fn in_go() {
    for seed in 0..2 {
        agrees(&crate::go::project(&[]), &GO, "go run main.go", seed);
    }
}

#[test]
fn in_perl() {
    for seed in 0..3 {
        agrees(&Project::with(&[]), &PERL, "perl main.pl", seed);
    }
}

#[test]
fn in_rust() {
    for seed in 0..2 {
        agrees(
            &crate::rust::project(&[]),
            &RUST,
            "cargo run -- src/main.rs",
            seed,
        );
    }
}
