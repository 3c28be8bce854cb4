//! One file per command. Each returns the exit status.

pub mod affected;
pub mod cpan_testers;
pub mod dashboard;
pub mod deploy_workflows;
pub mod diff;
pub mod duplicates;
pub mod export;
pub mod graph;
pub mod import;
pub mod instrument;
pub mod mutate;
pub mod pull;
pub mod push;
pub mod report;
mod requirement;
pub mod run;
pub mod serve;
pub mod suspects;
pub mod tests;
mod trials;

/// For the commands that have no other.
#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}
