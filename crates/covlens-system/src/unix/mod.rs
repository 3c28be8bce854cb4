//! Linux, macOS and their kin.

mod census;
mod files;
mod keeping;
mod processes;
mod supervising;

pub use census::*;
pub use files::*;
pub use keeping::*;
pub use processes::*;
pub use supervising::*;

/// Whether tests can be run and watched here.
pub fn check_supervision() -> std::io::Result<()> {
    Ok(())
}
