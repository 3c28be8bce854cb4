//! How the binary and every runtime talk, as docs/protocol.md specifies.

mod attribution;
mod gather;
mod manifest;
mod message;

pub use gather::{Observed, gather};
pub use manifest::{push_line, write_manifest};
pub use message::{Message, unescape};

const VERSION: &str = "1";

pub const RUN_VARIABLE: &str = "COVLENS_RUN";
pub const CONTEXT_VARIABLE: &str = "COVLENS_CONTEXT";
