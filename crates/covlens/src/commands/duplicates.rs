use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use covlens_analysis::duplicates::DEFAULT_MIN_LINES;
use covlens_engine::{DuplicatesOptions, Limit, Project, Share};

use super::Format;
use crate::gates::parse_percentage;
use crate::output::progress::ProgressBar;
use crate::output::{duplicates_json, duplicates_view, terminal};
use crate::{EXIT_GATE, answer};

#[derive(clap::Args)]
pub struct Arguments {
    /// Compare only these files, folders or globs [default: all sources]
    #[arg(value_name = "PATH")]
    paths: Vec<String>,

    /// Report copies of at least N lines
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MIN_LINES)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    min_lines: u32,

    /// Compare the tests too
    #[arg(long)]
    with_tests: bool,

    /// Exit with status 1 if more than PERCENT of the lines are duplicated
    #[arg(long, value_name = "PERCENT", value_parser = parse_percentage)]
    fail_over: Option<f64>,

    /// How many clones, places of each, and files to show as text
    #[arg(long, value_name = "N", default_value = "20")]
    top: NonZeroUsize,

    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub fn execute(project: &Project, arguments: Arguments) -> Result<u8> {
    let options = DuplicatesOptions {
        paths: arguments.paths,
        with_tests: arguments.with_tests,
        min_lines: arguments.min_lines,
    };
    let mut found = covlens_engine::duplicates(project, &options, &ProgressBar::default())?;
    found
        .limits
        .extend(arguments.fail_over.map(|allowed| Limit {
            paths: Vec::new(),
            share: Share::of(&found.files),
            allowed,
        }));
    match arguments.format {
        Format::Text => {
            let text = duplicates_view::render(&found, options.min_lines, arguments.top.get());
            terminal::print(&text)?;
        }
        Format::Json => {
            answer::warn_of_skipped(&found.skipped);
            terminal::print(&duplicates_json::render(&found))?;
        }
    }
    ensure!(
        found.limits.is_empty() || !found.files.is_empty(),
        "a gate cannot judge duplication: no file was compared"
    );
    Ok(conclude(&found.limits))
}

fn conclude(limits: &[Limit]) -> u8 {
    let mut status = 0;
    for limit in limits.iter().filter(|it| !it.is_met()) {
        let scope = match limit.paths.is_empty() {
            true => String::new(),
            false => format!(" in {}", limit.paths.join(", ")),
        };
        terminal::error(&format!(
            "{} of the lines{scope} are duplicated, more than the {}% allowed",
            duplicates_view::share(limit.share),
            limit.allowed
        ));
        status = EXIT_GATE;
    }
    status
}
