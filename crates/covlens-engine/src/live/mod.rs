//! Live coverage: registering what is deployed, reporting its hits, and putting them together.

mod backlog;
mod carrying;
mod cases;
mod deploying;
mod plugins;
mod reporting;

pub use carrying::{Renames, lay_over, texts_to_lay_over};
pub use cases::{AffectedCase, affected_cases, cases_reaching_changes};
pub(crate) use deploying::Deployment;
pub use deploying::LiveOptions;
pub use plugins::scripts_for_plugin;
pub(crate) use reporting::Reporter;
