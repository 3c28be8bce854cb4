//! Reads and writes the reports of other tools: a file per format.
//!
//! Internal to covlens, with no stable API.

mod coverage;
mod entry;
mod format;
mod history;
mod limits;
mod mutation;
mod report;
mod results;
mod syntax;
mod write;

pub use coverage::flexcover_log::join_logs;
pub use coverage::spectrum::FORMAT as SPECTRUM;
pub use format::{Format, Kind, formats, read};
pub use history::{Snapshot, read_snapshot, snapshot_name, write_snapshot};
pub use report::{Context, MutatedFile, Part, PathStyle, Report, ReportedPath, TestResult};
pub use write::{Subject, WrittenFormat, write};
