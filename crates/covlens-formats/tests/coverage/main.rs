//! The readers of coverage reports, each on its small fixtures.

mod detection;
mod istanbul;
mod support;
