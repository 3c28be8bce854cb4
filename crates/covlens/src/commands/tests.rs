use std::path::PathBuf;

use anyhow::{Result, ensure};
use covlens_analysis::Reach;
use covlens_engine::{Project, TestHits};
use covlens_model::Record;
use serde_json::{Value, json};

use super::Format;
use crate::answer::{self, Standing};
use crate::output::{terminal, test_list};

#[derive(clap::Args)]
pub struct Arguments {
    /// List only the tests that reached this line
    #[arg(value_name = "FILE:LINE", value_parser = parse_place)]
    place: Option<Place>,

    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone)]
struct Place {
    file: PathBuf,
    line: u32,
}

fn parse_place(text: &str) -> Result<Place, &'static str> {
    let usage = "give a file and a line from 1 up, as in src/cart.py:12";
    let (file, line) = text.rsplit_once(':').ok_or(usage)?;
    let line = line.parse().ok().filter(|&line| line > 0).ok_or(usage)?;
    Ok(Place {
        file: file.into(),
        line,
    })
}

pub fn execute(project: &Project, arguments: &Arguments) -> Result<u8> {
    let hits = if arguments.place.is_some() {
        TestHits::Load
    } else {
        TestHits::Leave
    };
    let record = &*answer::kept_until_exit(project.current_record(hits)?);
    let standing = Standing::check(project, record)?;
    let reach = arguments
        .place
        .as_ref()
        .map(|place| reach(project, record, place));
    let reach = reach.transpose()?;
    let tests = match &reach {
        Some(reach) => reach.tests.clone(),
        None => record.tests.iter().collect(),
    };
    if record.tests.is_empty() {
        terminal::inform(match record.is_imported() {
            true => "the record has no tests: its reports name none",
            false => "the record has no tests: its command ran no test runner that covlens knows",
        });
    }

    terminal::print(&match arguments.format {
        Format::Text => test_list::render(&tests, record.suites.len() > 1),
        Format::Json => {
            let tests: Vec<Value> = tests.into_iter().map(test_list::json).collect();
            match reach {
                Some(reach) => {
                    standing.json(json!({ "tests": tests, "outside_tests": reach.outside }))
                }
                None => standing.json(json!({ "tests": tests })),
            }
        }
    })?;
    Ok(0)
}

/// Also says why, where the list of tests is not the whole story.
fn reach<'a>(project: &Project, record: &'a Record, place: &Place) -> Result<Reach<'a>> {
    let file = project.file_in(record, &place.file)?;
    let name = format!("{}:{}", file.path, place.line);
    let mut skipped = record.skipped();
    skipped.retain(|it| it.path == file.path);
    answer::warn_of_skipped(&skipped);
    let Some(reach) = covlens_analysis::reach(record, file, place.line) else {
        if let Some(hash) = file.source {
            let count =
                covlens_analysis::source_text::lines(file, &project.recorded_source(hash)?).len();
            ensure!(
                place.line as usize <= count,
                "there is no {name}: the file has {count} lines"
            );
        }
        terminal::inform(&format!("no measured statement stands at {name}"));
        return Ok(Reach {
            tests: Vec::new(),
            outside: false,
        });
    };
    if reach.outside && record.is_imported() {
        terminal::inform(&format!(
            "{name} ran outside the tests that the reports name"
        ));
    } else if reach.outside {
        terminal::inform(&format!(
            "{name} ran outside any test, at import or in shared set-up"
        ));
    } else if reach.tests.is_empty() {
        terminal::inform(&format!("no test reached {name}"));
    }
    Ok(reach)
}
