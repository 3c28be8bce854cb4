//! `covlens mutate`. What is the same in all languages is tested on Python.

mod baseline;
mod containment;
mod go;
mod javascript;
mod python;
mod report;
mod reuse;
mod surroundings;

use std::fs;

use serde_json::Value;

use crate::support::Project;

/// Line 2 is tested, but not at its boundary. Line 4 is not tested.
const ADULT: &str = "\
def is_adult(age):
    return age >= 18
def with_fee(price):
    return price + 2
";
const ADULT_TEST: &str = "import lib\ndef test_adult():\n    assert lib.is_adult(30)\n";

fn adult() -> Project {
    Project::with(&[("lib.py", ADULT), ("test_lib.py", ADULT_TEST)])
}

/// The JSON answer of one run.
pub struct Report(pub Value);

pub struct Mutant<'a> {
    pub path: &'a str,
    pub json: &'a Value,
    source: &'a str,
}

#[track_caller]
pub fn mutate(project: &Project, arguments: &str) -> Report {
    Report(project.json(&format!("mutate {arguments}")))
}

impl Report {
    pub fn mutants(&self) -> Vec<Mutant<'_>> {
        let files = self.0["files"].as_object().unwrap().iter();
        let mutants = files.flat_map(|(path, file)| {
            let source = file["source"].as_str().unwrap();
            let mutants = file["mutants"].as_array().unwrap().iter();
            mutants.map(move |json| Mutant { path, json, source })
        });
        mutants.collect()
    }

    /// Such as `3: a < b => a <= b`.
    pub fn with_status(&self, status: &str) -> Vec<String> {
        let mutants = self.mutants().into_iter();
        let wanted = mutants.filter(|it| it.status() == status);
        wanted.map(|it| it.describe()).collect()
    }

    /// The one mutant that turns its line into one with this text.
    #[track_caller]
    pub fn giving(&self, text: &str) -> Mutant<'_> {
        let mut found = self.mutants();
        found.retain(|it| {
            it.line_in(&it.spliced()).contains(text) && !it.line_in(it.source).contains(text)
        });
        let all: Vec<_> = self.mutants().iter().map(Mutant::describe).collect();
        assert_eq!(found.len(), 1, "mutants that give {text:?}, among {all:#?}");
        found.remove(0)
    }

    /// Edits the file for each mutant that was tried, and runs `command` without covlens. Python
    /// needs `-B`, or it may take one edit's bytecode for the next one's.
    #[track_caller]
    pub fn agrees_with_real_edits(&self, project: &Project, command: &str) {
        project.plain(command).exits(0);
        let mut disagreements = Vec::new();
        for mutant in self.mutants() {
            let should_pass = match mutant.status() {
                "Survived" | "NoCoverage" => true,
                "Killed" | "CompileError" => false,
                _ => continue,
            };
            let original = fs::read(project.root.join(mutant.path)).unwrap();
            project.write(mutant.path, mutant.spliced());
            let output = project.plain(command);
            project.write(mutant.path, original);
            if (output.status == 0) != should_pass {
                disagreements.push(format!("{} {}", mutant.status(), mutant.describe()));
            }
        }
        assert_eq!(disagreements, [""; 0]);
    }
}

impl Mutant<'_> {
    pub fn id(&self) -> &str {
        self.json["id"].as_str().unwrap()
    }

    pub fn status(&self) -> &str {
        self.json["status"].as_str().unwrap()
    }

    pub fn reason(&self) -> &str {
        self.json["statusReason"].as_str().unwrap_or_default()
    }

    pub fn killer(&self) -> &str {
        self.json["killedBy"][0].as_str().unwrap_or_default()
    }

    pub fn line(&self) -> usize {
        self.json["location"]["start"]["line"].as_u64().unwrap() as usize
    }

    pub fn describe(&self) -> String {
        let original = &self.source[self.offset("start")..self.offset("end")];
        format!("{}: {original} => {}", self.line(), self.replacement())
    }

    /// The file with the replacement over the location.
    pub fn spliced(&self) -> String {
        let (start, end) = (self.offset("start"), self.offset("end"));
        [
            &self.source[..start],
            self.replacement(),
            &self.source[end..],
        ]
        .concat()
    }

    fn replacement(&self) -> &str {
        self.json["replacement"].as_str().unwrap()
    }

    fn line_in<'t>(&self, text: &'t str) -> &'t str {
        text.lines().nth(self.line() - 1).unwrap_or_default()
    }

    fn offset(&self, side: &str) -> usize {
        let number = |name: &str| self.json["location"][side][name].as_u64().unwrap() as usize;
        let lines = self.source.split_inclusive('\n').take(number("line") - 1);
        let line_start: usize = lines.map(str::len).sum();
        let units = self.source[line_start..]
            .encode_utf16()
            .take(number("column") - 1);
        line_start
            + String::from_utf16(&units.collect::<Vec<_>>())
                .unwrap()
                .len()
    }
}
