//! Puts together what was reached in several deployments, whose sources may differ.

mod overlay;
mod uniting;

pub use overlay::{Comparison, Pairing, lay_over, pairings};
pub use uniting::{Preference, moved, united_sources};
