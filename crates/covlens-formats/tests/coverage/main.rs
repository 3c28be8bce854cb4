//! The readers of coverage reports, each on its small fixtures.

mod clover;
mod cobertura;
#[path = "../common/mod.rs"]
mod common;
mod coveragepy;
mod detection;
mod devel_cover;
mod flexcover;
mod go;
mod history;
mod istanbul;
mod jacoco;
mod lcov;
mod llvm_cov;
mod support;
mod teamscale;
mod xccov;
