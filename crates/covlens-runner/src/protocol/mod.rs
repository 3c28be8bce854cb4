//! How the binary and every runtime talk, as docs/protocol.md specifies.

mod attribution;
mod gather;
mod manifest;
mod message;

pub use gather::{Observed, gather};
pub use manifest::write_manifest;

const VERSION: &str = "1";

pub const RUN_VARIABLE: &str = "COVLENS_RUN";
pub const CONTEXT_VARIABLE: &str = "COVLENS_CONTEXT";
