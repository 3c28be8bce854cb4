//! Reports of what ran.

pub mod clover;
pub mod cobertura;
pub mod go;
pub mod jacoco;
pub mod lcov;
