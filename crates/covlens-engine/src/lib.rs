//! Settings, and the pipelines that join the other crates.
//!
//! Internal to covlens, with no stable API.

mod cache;
mod draft;
mod freshness;
mod mirror;
mod portable;
mod progress;
mod project;
mod record;
mod run_folder;
mod saving;
mod scope;
mod settings;
mod sources;
mod suites;
mod transfer;

pub use covlens_runner::act_as_shim;
pub use covlens_store::TestHits;
pub use freshness::changed_sources;
pub use mirror::{Mirrored, instrument};
pub use progress::Progress;
pub use project::Project;
pub use record::{Recorded, RunOptions, record};
pub use transfer::{ImportOptions, export, import};
