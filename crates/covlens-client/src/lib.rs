//! Talks to services over HTTP, and turns their replies into the model's checked data.
//!
//! Internal to covlens, with no stable API.

pub mod agent;
pub mod cpan;
mod http;
pub mod instance;
pub mod team;
