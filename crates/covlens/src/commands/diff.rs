use std::panic::resume_unwind;
use std::thread;

use anyhow::{Result, ensure};
use covlens_engine::team::TeamServer;
use covlens_engine::{Change, GitChange, Project, TestHits};
use covlens_model::Record;

use super::requirement;
use crate::answer::{self, Standing};
use crate::gates::{self, Gate, parse_percentage};
use crate::output::diff::Diff;
use crate::output::{diff_github, diff_json, diff_markdown, diff_view, terminal};
use crate::remote::Choice;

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

    #[command(flatten)]
    remote: Choice,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// The diff, annotated
    Text,
    Json,
    /// For a comment on a pull request
    Markdown,
    /// Annotations for GitHub Actions
    Github,
}

pub fn execute(project: &Project, arguments: &Arguments) -> Result<u8> {
    if !arguments.remote.is_made() {
        return of_work_tree(project, arguments);
    }
    ensure!(
        arguments.base.is_none(),
        "a build on the server has the base that it was pushed with; give --base to `covlens push`"
    );
    let server = arguments.remote.destination.server()?;
    let Some(name) = &arguments.remote.requirement else {
        return of_build(project, &server, arguments);
    };
    let question = requirement::Question {
        name,
        format: arguments.format,
        fail_under: arguments.fail_under,
        is_lenient: arguments.lenient,
    };
    requirement::answer(&server, &question)
}

fn of_build(project: &Project, server: &TeamServer, arguments: &Arguments) -> Result<u8> {
    let (fetched, name) = arguments.remote.fetch(project, server)?;
    let (record, standing) = (&fetched.build.record, Standing::of_build(&fetched.build));
    let (change, thresholds) = (fetched.change()?, server.thresholds(&name)?);
    let is_lenient = arguments.lenient || thresholds.lenient;
    let all_gates = || {
        let limits = arguments.fail_under.into_iter().chain(thresholds.changed);
        let gates = limits.map(|it| Gate::changed(&change, &[], |_| true, it, is_lenient));
        let mut gates = gates.collect::<Result<Vec<_>>>()?;
        gates.extend(gates::on_total_of_build(&thresholds, record));
        gates::require_sound(&gates, &standing)?;
        Ok(gates)
    };
    let diff = Diff::of(record, &change, is_lenient);
    show(project, &diff, &standing, all_gates(), arguments.format)
}

fn of_work_tree(project: &Project, arguments: &Arguments) -> Result<u8> {
    let (in_git, recorded) = thread::scope(|scope| {
        let in_git = scope.spawn(|| GitChange::since(project, arguments.base.as_deref()));
        let recorded = project.current_record(TestHits::Leave);
        (
            in_git.join().unwrap_or_else(|it| resume_unwind(it)),
            recorded,
        )
    });
    let (in_git, recorded) = (in_git?, &*answer::kept_until_exit(recorded?));
    let standing = Standing::check(project, recorded)?;
    let carried = answer::kept_until_exit(standing.carried_to_work_tree(project)?);
    let record = carried.as_ref().unwrap_or(recorded);

    let change = covlens_engine::change(project, record, in_git)?;
    let diff = Diff::of(record, &change, arguments.lenient);
    let gates = all_gates(project, record, &change, &standing, arguments);
    show(project, &diff, &standing, gates, arguments.format)
}

/// The answer is shown even where the gates cannot judge it.
fn show(
    project: &Project,
    diff: &Diff,
    standing: &Standing,
    gates: Result<Vec<Gate>>,
    format: Format,
) -> Result<u8> {
    let mut caveats = standing.caveats();
    if let Some(caveat) = diff.caveat() {
        terminal::warn(&caveat);
        caveats.push(caveat);
    }
    terminal::print(&match format {
        Format::Text => diff_view::render(diff),
        Format::Json => standing.json(diff_json::fields(diff, gates.as_deref().ok())),
        Format::Markdown => diff_markdown::render(diff, &caveats, gates.as_deref()),
        Format::Github => {
            let prefix = covlens_engine::prefix_in_repository(&project.root)?;
            diff_github::render(diff, &prefix, &caveats, gates.as_deref())
        }
    })?;
    let has_gates = !gates.as_ref().is_ok_and(Vec::is_empty);
    if format == Format::Json || has_gates {
        answer::warn_of_skipped(&diff.change.skipped);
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
