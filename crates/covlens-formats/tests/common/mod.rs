//! What the tests of all readers share.

use std::fs;
use std::path::PathBuf;

use covlens_formats::Report;
use covlens_model::Outcome;

pub fn fixtures_folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

pub fn fixture_text(name: &str) -> String {
    fs::read_to_string(fixtures_folder().join(name)).unwrap()
}

/// Its folder is named after the format that it must be detected as.
pub fn fixture(name: &str) -> Report {
    let report = read(&fixture_text(name));
    assert_eq!(Some(report.format.name), name.split('/').next());
    report
}

pub fn read(text: &str) -> Report {
    covlens_formats::read(text.as_bytes(), None).unwrap()
}

pub fn error_of(text: &str) -> String {
    let error = covlens_formats::read(text.as_bytes(), None).err();
    format!("{:#}", error.expect("it should be refused"))
}

pub fn outcomes(report: &Report) -> Vec<(&str, Outcome)> {
    let results = report.results.iter();
    results.map(|it| (&*it.id, it.outcome)).collect()
}
