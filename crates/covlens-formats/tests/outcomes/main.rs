//! Reads reports of test results and of mutation testing.

mod app_test_generator;
mod junit;
mod pit;
mod stryker;
mod tap;

use std::fs;
use std::path::Path;

use covlens_formats::Report;
use covlens_model::Outcome;

fn fixture_text(path: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    fs::read_to_string(folder.join(path)).unwrap()
}

/// Also checks that it is taken for the format that its folder names.
fn fixture(path: &str) -> Report {
    let report = read(&fixture_text(path));
    assert_eq!(path.split('/').next(), Some(report.format.name));
    report
}

fn read(text: &str) -> Report {
    covlens_formats::read(text.as_bytes(), None).unwrap()
}

fn error(text: &str) -> String {
    let error = covlens_formats::read(text.as_bytes(), None).err();
    format!("{:#}", error.expect("it should be refused"))
}

fn is_taken_for(format: &str, text: &str) -> bool {
    match covlens_formats::read(text.as_bytes(), None) {
        Ok(report) => report.format.name == format,
        Err(error) => error.to_string() == format!("it is not valid {format}"),
    }
}

fn outcomes(report: &Report) -> Vec<(&str, Outcome)> {
    let results = report.results.iter();
    results.map(|it| (&*it.id, it.outcome)).collect()
}

fn messages(report: &Report) -> Vec<&str> {
    let results = report.results.iter();
    results.filter_map(|it| it.message.as_deref()).collect()
}
