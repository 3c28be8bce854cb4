//! The readers of coverage reports, each on its small fixtures.

mod coveragepy;
mod detection;
mod devel_cover;
mod flexcover;
mod history;
mod istanbul;
mod llvm_cov;
mod support;
mod teamscale;
mod xccov;
