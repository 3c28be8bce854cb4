//! How the binary and every runtime talk, as docs/protocol.md specifies.

mod attribution;
mod gather;
mod manifest;
mod message;
pub mod side_log;

pub use gather::{FIRST_SLOT, Observed, gather};
pub use manifest::{push_line, write_manifest};
pub use message::{Message, unescape};

pub const VERSION: &str = "1";

pub const RUN_VARIABLE: &str = "COVLENS_RUN";
pub const CONTEXT_VARIABLE: &str = "COVLENS_CONTEXT";

/// A toolchain with slow builds writes this file in the run's folder whenever it starts on a part.
pub const BUILDING_FILE: &str = "building";
