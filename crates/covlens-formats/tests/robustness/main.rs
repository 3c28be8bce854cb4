//! What holds for every reader, whatever it is given.

#[path = "../common/mod.rs"]
#[expect(dead_code, reason = "these tests look into no single format")]
mod common;
mod encodings;
mod entities;
mod limits;
mod mangling;

use std::fs;
use std::path::Path;

/// Each with its name, sorted.
fn all_fixtures() -> Vec<(String, String)> {
    let names_in = |folder: &Path| {
        let entries = fs::read_dir(folder).unwrap();
        entries.map(|it| it.unwrap().file_name().into_string().unwrap())
    };
    let root = common::fixtures_folder();
    let mut fixtures = Vec::new();
    for format in names_in(&root) {
        for file in names_in(&root.join(&format)) {
            let name = format!("{format}/{file}");
            let text = common::fixture_text(&name);
            fixtures.push((name, text));
        }
    }
    fixtures.sort();
    fixtures
}
