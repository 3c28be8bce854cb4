use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::Result;
use covlens_analysis::suspects;
use covlens_engine::{Depth, Findings, Project, SuspectsOptions, TestHits};

use super::Format;
use super::trials::{EXIT_INTERRUPTED, Jobs, parse_seconds};
use crate::answer::{self, Standing};
use crate::output::progress::ProgressBar;
use crate::output::{suspects_json, suspects_view, suspects_words, terminal};

const SHOWN_AS_TEXT: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// Suspect only these files, folders or globs [default: all sources]
    #[arg(value_name = "PATH")]
    paths: Vec<String>,

    #[arg(long, value_enum, default_value_t = Level::Line)]
    level: Level,

    /// combined, ochiai, tarantula, dstar, op2, failure-ratio, failure-coverage, accountability,
    /// single-method, or one from covlens.toml (may be repeated) [default: combined]
    #[arg(long = "locator", value_name = "NAME")]
    locators: Vec<String>,

    /// A locator of your own, such as 'ef/sqrt((ef+nf)*(ef+ep))'
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    formula: Option<String>,

    /// Take only this suite's tests as evidence
    #[arg(long, value_name = "NAME")]
    suite: Option<String>,

    /// Run mutants of the top suspects against the failing tests, and rank again
    #[arg(long)]
    deep: bool,

    /// How long --deep may take
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_seconds)]
    budget: Duration,

    #[command(flatten)]
    jobs: Jobs,

    /// Show only the first N [default: 10 as text, all as JSON]
    #[arg(long, value_name = "N")]
    top: Option<NonZeroUsize>,

    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// For the benchmark that fits the weights; its fields may change
    #[arg(long, hide = true)]
    unstable_clues: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Level {
    Line,
    Function,
}

pub fn execute(project: &Project, arguments: Arguments) -> Result<u8> {
    let depth = Depth {
        budget: arguments.budget,
        jobs: arguments.jobs.count()?,
    };
    let usual_top = match arguments.format {
        Format::Text => SHOWN_AS_TEXT,
        Format::Json => usize::MAX,
    };
    let options = SuspectsOptions {
        paths: arguments.paths,
        suite: arguments.suite,
        locators: arguments.locators,
        formula: arguments.formula,
        level: match arguments.level {
            Level::Line => suspects::Level::Line,
            Level::Function => suspects::Level::Function,
        },
        top: arguments.top.map_or(usual_top, NonZeroUsize::get),
        depth: arguments.deep.then_some(depth),
        will_ask_again: false,
    };
    let record = &*answer::kept_until_exit(project.current_record(TestHits::Load)?);
    let standing = Standing::check(project, record)?;
    let show = |findings: &Findings| {
        for warning in &findings.warnings {
            terminal::warn(&terminal::inert(warning));
        }
        let notes = suspects_words::notes(findings);
        notes.iter().for_each(|note| terminal::inform(note));
        terminal::print(&match arguments.format {
            Format::Text => suspects_view::render(findings),
            Format::Json => standing.json(suspects_json::fields(
                findings,
                &notes,
                arguments.unstable_clues,
            )),
        })?;
        let was_interrupted = findings.deep.is_some_and(|it| it.was_interrupted);
        Ok(if was_interrupted { EXIT_INTERRUPTED } else { 0 })
    };
    covlens_engine::with_suspects(project, record, &options, &ProgressBar::default(), show)
}
