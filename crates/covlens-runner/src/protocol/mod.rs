//! How the binary and every runtime talk, as docs/protocol.md specifies.

mod attribution;
mod gather;
mod lines;
mod manifest;
mod message;
mod observed;
pub mod side_log;
mod tail;

use std::env;

pub use gather::{FIRST_SLOT, gather};
pub use lines::{escaped, line, push_line, unescape};
pub use manifest::write_manifest;
pub use message::Message;
pub use observed::Observed;
pub use tail::Tail;

pub const VERSION: &str = "1";

pub const RUN_VARIABLE: &str = "COVLENS_RUN";
pub const CONTEXT_VARIABLE: &str = "COVLENS_CONTEXT";

/// A toolchain with slow builds writes this file in the run's folder whenever it starts on a part.
pub const BUILDING_FILE: &str = "building";

/// A build that a test starts may be meant to fail, and its tests are no part of the suite.
pub fn is_within_test() -> bool {
    env::var_os(CONTEXT_VARIABLE).is_some_and(|it| !it.is_empty())
}
