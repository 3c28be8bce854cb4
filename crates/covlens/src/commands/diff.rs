use std::panic::resume_unwind;
use std::thread;

use anyhow::Result;
use covlens_engine::{Change, GitChange, Project, TestHits};
use covlens_model::Record;

use crate::answer::{self, Standing};
use crate::gates::{self, Gate, parse_percentage};
use crate::output::diff::Diff;
use crate::output::{diff_github, diff_json, diff_markdown, diff_view, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// Compare with the merge base of REV [default: the pull request's base, or the main branch]
    #[arg(long, value_name = "REV")]
    base: Option<String>,

    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Exit with status 1 if less than N percent of the changed lines are covered
    #[arg(long, value_name = "N", value_parser = parse_percentage)]
    fail_under: Option<f64>,

    /// Count partial lines as covered
    #[arg(long)]
    lenient: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// The diff, annotated
    Text,
    Json,
    /// For a comment on a pull request
    Markdown,
    /// Annotations for GitHub Actions
    Github,
}

pub fn execute(project: &Project, arguments: &Arguments) -> Result<u8> {
    let (in_git, recorded) = thread::scope(|scope| {
        let in_git = scope.spawn(|| GitChange::since(project, arguments.base.as_deref()));
        let recorded = project.current_record(TestHits::Leave);
        (
            in_git.join().unwrap_or_else(|it| resume_unwind(it)),
            recorded,
        )
    });
    let (in_git, recorded) = (in_git?, recorded?);
    let standing = Standing::check_with_tests(project, &recorded)?;
    let carried = standing.carried_to_work_tree(project)?;
    let record = carried.as_ref().unwrap_or(&recorded);

    let change = covlens_engine::change(project, record, in_git)?;
    let diff = Diff::of(record, &change, arguments.lenient);
    // The answer is shown even where the gates cannot judge it.
    let gates = all_gates(project, record, &change, &standing, arguments);

    let mut caveats = standing.caveats();
    if let Some(caveat) = diff.caveat() {
        terminal::warn(&caveat);
        caveats.push(caveat);
    }
    terminal::print(&match arguments.format {
        Format::Text => diff_view::render(&diff),
        Format::Json => standing.json(diff_json::fields(&diff, gates.as_deref().ok())),
        Format::Markdown => diff_markdown::render(&diff, &caveats, gates.as_deref()),
        Format::Github => {
            let prefix = covlens_engine::prefix_in_repository(&project.root)?;
            diff_github::render(&diff, &prefix, &caveats, gates.as_deref())
        }
    })?;
    let has_gates = !gates.as_ref().is_ok_and(Vec::is_empty);
    if arguments.format == Format::Json || has_gates {
        answer::warn_of_skipped(&change.skipped);
    }
    Ok(gates::conclude(&gates?))
}

fn all_gates(
    project: &Project,
    record: &Record,
    change: &Change,
    standing: &Standing,
    arguments: &Arguments,
) -> Result<Vec<Gate>> {
    let thresholds = covlens_engine::thresholds(project, record, true)?;
    let mut gates = Vec::new();
    if let Some(required) = arguments.fail_under {
        let everywhere = Gate::changed(change, &[], |_| true, required, arguments.lenient);
        gates.push(everywhere?);
    }
    gates.extend(gates::on_change(&thresholds, change, arguments.lenient)?);
    gates.extend(gates::on_totals(&thresholds, record));
    gates::require_sound(&gates, standing)?;
    Ok(gates)
}
