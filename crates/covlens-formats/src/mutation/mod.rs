//! Reports of mutation testing.

pub mod app_test_generator;
mod files;
pub mod pit;
pub mod stryker;
