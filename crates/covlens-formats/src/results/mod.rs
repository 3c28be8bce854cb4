//! Reports of how tests ended.

mod duration;
pub mod junit;
pub mod tap;
