//! Pure functions from records to answers.
//!
//! Internal to covlens, with no stable API.

mod append;
mod coarsen;
mod coverage;
mod merge;
mod reach;

pub use append::append;
pub use coverage::{FileCoverage, Line, LineState, TestTally, totals};
pub use merge::{Conflict, merge};
pub use reach::{Reach, reach};
