//! The pipelines that talk to the team server.

mod fetching;
mod graphs;
mod pulling;
pub(crate) mod pushing;
mod tracing;

pub use covlens_client::team::{
    BuildSummary, Deployed, Receipt, RequirementPart, RequirementStatus, TeamServer, Thresholds,
    UploadOutcome,
};
pub use fetching::{Fetched, Wanted, fetch, fetch_part};
pub use graphs::{push_graph, surroundings};
pub use pulling::pull;
pub use pushing::{PushOptions, push};
