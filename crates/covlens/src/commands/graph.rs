use anyhow::Result;
use covlens_engine::{Project, TestHits};
use covlens_graph::Links;

use crate::answer;
use crate::output::graph::Shown;
use crate::output::progress::ProgressBar;
use crate::output::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Also show the functions of tests, and their calls
    #[arg(long)]
    with_tests: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The APIs, and the calls between services
    Text,
    Json,
    /// For Graphviz
    Dot,
}

pub fn execute(project: &Project, arguments: &Arguments) -> Result<u8> {
    let analysis = covlens_engine::graph::analyse(project, &ProgressBar::default())?;
    let analysis = answer::kept_until_exit(analysis);
    if let Some(record) = project.current_record_if_any(TestHits::Load)? {
        covlens_graph::confirm(&mut analysis.graph, &record);
    }
    for language in &analysis.other_languages {
        terminal::warn(&format!("the call graph leaves out the code in {language}"));
    }
    answer::warn_of_skipped(&analysis.skipped);
    let shown = Shown::of(
        &analysis.graph,
        Links::of(&analysis.graph),
        arguments.with_tests,
    );
    terminal::print(&match arguments.format {
        Format::Text => shown.text(),
        Format::Json => shown.json(&analysis.skipped)?,
        Format::Dot => shown.dot(),
    })?;
    Ok(0)
}
