//! Reports of what ran.

pub mod clover;
pub mod cobertura;
pub mod coveragepy;
pub mod devel_cover;
pub mod flexcover;
pub mod flexcover_log;
pub mod go;
pub mod istanbul;
pub mod jacoco;
pub mod jest;
pub mod lcov;
pub mod llvm_cov;
pub mod spectrum;
mod symbols;
pub mod teamscale;
pub mod xccov;
pub mod xccov_archive;
