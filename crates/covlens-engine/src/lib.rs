//! Settings, and the pipelines that join the other crates.
//!
//! Internal to covlens, with no stable API.

mod affected;
mod appending;
mod base_record;
mod cache;
mod carrying;
mod change;
mod checkout;
pub mod cpan;
mod dashboard;
mod differences;
mod draft;
mod duplication;
mod exporting;
mod freshness;
pub mod graph;
mod history;
mod ignored;
mod impact;
mod importing;
mod inputs;
mod lcov_file;
pub mod live;
mod mirror;
mod mutating;
mod nearest_tests;
mod parsing;
mod portable;
mod progress;
mod project;
mod record;
mod run_folder;
mod saving;
mod scope;
mod settings;
mod snapshot;
mod sources;
mod suites;
mod suspecting;
pub mod team;
mod thresholds;
mod typed_commands;
mod unmeasured;
mod versions;
mod walking;
pub mod workflows;
mod writing;

pub use affected::{Affected, AffectedOptions, AffectedTest, Fingerprint, affected, run_affected};
pub use carrying::carried_to_work_tree;
pub use change::{Change, GitChange, change};
pub use covlens_formats::WrittenFormat;
pub use covlens_git::prefix as prefix_in_repository;
pub use covlens_model::BaseRecord;
pub use covlens_runner::act_as_shim;
pub use covlens_store::{Sources, TestHits};
pub use dashboard::{Dashboard, DashboardOptions, dashboard, dashboard_record};
pub use duplication::{
    ClonePlace, CodeClone, ComparedFile, DuplicatesOptions, Duplication, Limit, Share, duplicates,
};
pub use exporting::export;
pub use freshness::{changed_sources, changed_tests};
pub use history::{History, history};
pub use ignored::Ignored;
pub use importing::{
    ImportOptions, Imported, ImportedMutants, import, import_formats, imported_mutants,
    outdated_mutation,
};
pub use mirror::{Mirrored, instrument};
pub use mutating::{Excuse, MutateOptions, Mutated, MutatedFile, Shard, Tried, mutate, patch};
pub use portable::make_public;
pub use progress::Progress;
pub use project::Project;
pub use record::{Recorded, RunOptions, record};
pub use settings::{Percentage, settings_schema};
pub use suspecting::{Deep, Depth, Findings, SuspectsOptions, with_suspects};
pub use thresholds::{Threshold, thresholds};
pub use writing::write_report;
