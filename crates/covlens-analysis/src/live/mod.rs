//! Puts together what was reached in several deployments, whose sources may differ.

mod overlay;
mod uniting;

pub use overlay::{Comparison, Pairing, lay_over, pairings};
pub use uniting::{Preference, credit_own_branch, moved, united_sources};
