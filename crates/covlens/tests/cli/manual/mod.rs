//! The manual's commands, run as they are written. diff/recipe.rs runs those of its workflow.

mod languages;
mod pages;
mod setting_up;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::support::{COVLENS, Output, Project, repository};

const STARTS_OF_COMMANDS: [&str; 9] = [
    "covlens ", "cargo ", "go ", "export ", "COVLENS_", "lane=", "sqlite3 ", "curl ", "sh ",
];

/// A server is stopped once it listens, on a port that is free.
const PRELUDE: &str = r#"set -o pipefail
covlens() {
  [[ $1 == serve ]] || { command covlens "$@"; return; }
  [[ $* == *--listen* ]] || set -- "$@" --listen 127.0.0.1:0
  coproc { exec covlens "$@"; }
  read -r greeting <&"${COPROC[0]}"
  kill $!
  [[ $greeting == Listening* ]]
}
"#;

fn text_of(page: &str) -> String {
    fs::read_to_string(repository().join(page)).unwrap()
}

/// Those of its indented blocks, and those after a prompt.
fn commands_in(page: &str) -> Vec<String> {
    let (text, mut commands) = (text_of(page).replace("\\\n", ""), Vec::new());
    for (index, part) in text.split("```").enumerate() {
        let is_fenced = index % 2 == 1;
        commands.extend(part.lines().filter_map(|it| it.strip_prefix("$ ")));
        for block in part.split("\n\n").filter(|_| !is_fenced) {
            let first = block.trim_start_matches('\n').strip_prefix("    ");
            if first.is_some_and(|first| STARTS_OF_COMMANDS.iter().any(|it| first.starts_with(it)))
            {
                commands.extend(block.trim().lines().map(str::trim));
            }
        }
    }
    commands.into_iter().map(str::to_owned).collect()
}

/// Each has to succeed. `fillings` stand for placeholders, and for what the reader does in between.
#[track_caller]
fn follow(page: &str, project: &Project, fillings: &[(&str, &str)]) {
    let mut commands = commands_in(page).join("\n");
    for (written, filled) in fillings {
        assert!(commands.contains(written), "no {written:?} in {page}");
        commands = commands.replace(written, filled);
    }
    let checked = commands.lines().map(|line| {
        let complaint = shlex::try_quote(line).unwrap();
        format!("{{ {line}\n}} || {{ echo failed: {complaint}; exit 1; }}\n")
    });
    let folder = Path::new(COVLENS).parent().unwrap().display();
    let mut bash = project.command("bash");
    bash.env("PATH", format!("{folder}:{}", project.env["PATH"]));
    bash.env("BROWSER", "true").arg("-c");
    Output::of(bash.arg(format!("{PRELUDE}{}", String::from_iter(checked)))).exits(0);
}

#[test]
fn every_page_that_shows_commands_is_followed() {
    let tests = [include_str!("pages.rs"), include_str!("languages.rs")].concat();
    for entry in fs::read_dir(repository().join("docs")).unwrap() {
        let page = format!("docs/{}", entry.unwrap().file_name().display());
        // The reference has synopses, and scripts/test-packages installs.
        let is_apart = ["docs/commands.md", "docs/install.md"].contains(&&*page);
        if page.ends_with(".md") && !is_apart && !commands_in(&page).is_empty() {
            assert!(tests.contains(&format!("\"{page}\"")), "{page}");
        }
    }
}

fn flags_in(text: &str) -> BTreeSet<&str> {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '-');
    words
        .filter(|it| it.starts_with("--") && it.len() > 2)
        .collect()
}

#[test]
fn the_reference_has_the_commands_and_flags_that_there_are() {
    let (project, reference) = (Project::with(&[]), text_of("docs/commands.md"));
    let overview = project.covlens("--help").exits(0).stdout;
    let listed = overview.split_once("Commands:\n").unwrap().1.lines();
    let names = listed.map_while(|it| it.split_whitespace().next());
    let mut helps = String::new();
    for name in names.filter(|&it| it != "help") {
        assert!(reference.contains(&format!("    covlens {name}")), "{name}");
        helps += &project.covlens(&format!("{name} --help")).exits(0).stdout;
    }
    let synopses = reference.lines().filter(|it| it.starts_with("    "));
    let synopses = String::from_iter(synopses.chain([" --help"]));
    let (real, shown) = (flags_in(&helps), flags_in(&synopses));
    assert_eq!(Vec::from_iter(shown.difference(&real)), [&""; 0]);
    assert_eq!(
        Vec::from_iter(real.difference(&flags_in(&reference))),
        [&"--help"]
    );
}
