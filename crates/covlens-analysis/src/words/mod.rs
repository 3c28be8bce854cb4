//! How answers are put to people, alike in the terminal and on pages.

pub mod causes;
pub mod evidence;
pub mod figures;
pub mod misses;
pub mod mutants;
pub mod paths;
pub mod text;
pub mod trust;
