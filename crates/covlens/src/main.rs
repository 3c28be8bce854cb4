//! The command line: arguments, terminal output and exit codes.

mod answer;
mod commands;
mod examples;
mod gates;
mod output;
mod remote;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use covlens_engine::Project;

/// The system's allocator takes a third of a large run, in page faults and locks.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A gate failed.
const EXIT_GATE: u8 = 1;
/// Wrong usage, bad input or a fault of ours.
const EXIT_TROUBLE: u8 = 2;

/// Records which test reaches which code, and tells you how good your tests are.
#[derive(Parser)]
#[command(name = "covlens", version)]
struct Arguments {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR")]
    folders: Vec<PathBuf>,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[expect(clippy::large_enum_variant, reason = "there is only one")]
enum Command {
    #[command(flatten)]
    InProject(ProjectCommand),
    /// Print a script that completes covlens's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the JSON schema of covlens.toml, for editors
    Schema,
}

#[derive(Subcommand)]
enum ProjectCommand {
    /// Run the tests, or any command, and record what they reach
    Run(commands::run::Arguments),
    /// Show the coverage of the project or of one file
    Report(commands::report::Arguments),
    /// List the recorded tests, or those that reached a line
    Tests(commands::tests::Arguments),
    /// List the tests that a change may break, or run them
    Affected(commands::affected::Arguments),
    /// Show how well the changes since the main branch are tested
    Diff(commands::diff::Arguments),
    /// Rank the code by how likely it is to make the failing tests fail
    Suspects(commands::suspects::Arguments),
    /// Put small faults into the code, and show those that no test notices
    Mutate(commands::mutate::Arguments),
    /// Find copied code, also where names and values were changed
    Duplicates(commands::duplicates::Arguments),
    /// Show which function calls which, and the APIs of each service
    Graph(commands::graph::Arguments),
    /// Build a static site that shows how good the tests are
    Dashboard(commands::dashboard::Arguments),
    /// Show why a Perl distribution fails at CPAN Testers, with scripts that reproduce it
    CpanTesters(commands::cpan_testers::Arguments),
    /// Write the current record to one file
    Export(commands::export::Arguments),
    /// Make a record from other tools' reports or from exported records, merging them
    Import(commands::import::Arguments),
    /// Write an instrumented copy of the project, for builds that `run` cannot get into
    Instrument(commands::instrument::Arguments),
    /// Write GitHub workflows that publish the dashboard and report on pull requests
    DeployWorkflows(commands::deploy_workflows::Arguments),
    /// Start the team server
    Serve(commands::serve::Arguments),
    /// Upload the current record to the team server
    Push(commands::push::Arguments),
    /// Fetch the record of a commit, or of its nearest ancestor, from the team server
    Pull(commands::pull::Arguments),
}

fn main() -> ExitCode {
    covlens_engine::act_as_shim();
    let given = examples::added_to(Arguments::command()).get_matches();
    let arguments = Arguments::from_arg_matches(&given).unwrap_or_else(|error| error.exit());
    let status = execute(arguments).unwrap_or_else(|error| {
        output::terminal::error(&format!("{error:#}"));
        EXIT_TROUBLE
    });
    ExitCode::from(status)
}

fn execute(arguments: Arguments) -> Result<u8> {
    for folder in arguments
        .folders
        .iter()
        .filter(|it| !it.as_os_str().is_empty())
    {
        std::env::set_current_dir(folder)
            .with_context(|| format!("cannot change to {}", folder.display()))?;
    }
    let text = match arguments.command {
        Command::InProject(command) => return execute_in_project(command),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "covlens", &mut script);
            String::from_utf8(script)?
        }
        Command::Schema => format!("{:#}\n", covlens_engine::settings_schema()),
    };
    output::terminal::print(&text).map(|()| 0)
}

fn execute_in_project(command: ProjectCommand) -> Result<u8> {
    let project = Project::find(&std::env::current_dir().context("the working folder is gone")?)?;
    let outcome = match command {
        ProjectCommand::Run(arguments) => commands::run::execute(&project, arguments),
        ProjectCommand::Report(arguments) => commands::report::execute(&project, &arguments),
        ProjectCommand::Tests(arguments) => commands::tests::execute(&project, &arguments),
        ProjectCommand::Affected(arguments) => commands::affected::execute(&project, &arguments),
        ProjectCommand::Diff(arguments) => commands::diff::execute(&project, &arguments),
        ProjectCommand::Suspects(arguments) => commands::suspects::execute(&project, arguments),
        ProjectCommand::Mutate(arguments) => commands::mutate::execute(&project, arguments),
        ProjectCommand::Duplicates(arguments) => commands::duplicates::execute(&project, arguments),
        ProjectCommand::Graph(arguments) => commands::graph::execute(&project, &arguments),
        ProjectCommand::Dashboard(arguments) => commands::dashboard::execute(&project, arguments),
        ProjectCommand::CpanTesters(arguments) => {
            commands::cpan_testers::execute(&project, arguments)
        }
        ProjectCommand::Export(arguments) => commands::export::execute(&project, &arguments),
        ProjectCommand::Instrument(arguments) => commands::instrument::execute(&project, arguments),
        ProjectCommand::Import(arguments) => commands::import::execute(&project, arguments),
        ProjectCommand::Serve(arguments) => commands::serve::execute(&project, arguments),
        ProjectCommand::Push(arguments) => commands::push::execute(&project, arguments),
        ProjectCommand::Pull(arguments) => commands::pull::execute(&project, &arguments),
        ProjectCommand::DeployWorkflows(arguments) => {
            commands::deploy_workflows::execute(&project, arguments)
        }
    };
    output::summary::announce_warnings(&project);
    outcome
}
