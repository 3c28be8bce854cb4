//! Reads reports of test results and of mutation testing.

mod app_test_generator;
#[path = "../common/mod.rs"]
mod common;
mod junit;
mod pit;
mod stryker;
mod tap;

use covlens_formats::Report;

use common::*;

fn is_taken_for(format: &str, text: &str) -> bool {
    match covlens_formats::read(text.as_bytes(), None) {
        Ok(report) => report.format.name == format,
        Err(error) => error.to_string() == format!("it is not valid {format}"),
    }
}

fn messages(report: &Report) -> Vec<&str> {
    let results = report.results.iter();
    results.filter_map(|it| it.message.as_deref()).collect()
}
