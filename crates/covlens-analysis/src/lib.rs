//! Pure functions from records to answers.
//!
//! Internal to covlens, with no stable API.

mod append;
pub mod builds;
mod carried_sketch;
mod carry;
mod common_outline;
mod compare;
mod counterparts;
mod coverage;
pub mod cpan;
pub mod duplicates;
mod edited_lines;
mod file_change;
mod functions;
mod line_diff;
pub mod live;
mod lost_lines;
mod merge;
mod moves;
mod mutation_scores;
mod platforms;
mod reach;
mod renames;
mod reported_mutation;
mod results;
pub mod select;
pub mod sketches;
pub mod source_text;
pub mod suspects;
mod verdicts;
pub mod words;

pub use append::append;
pub use carry::{Revision, Succession, Successor, carry};
pub use coverage::{FileCoverage, Line, LineState, TestTally, totals};
pub use edited_lines::{Version, edited_lines, statements_with_code_on};
pub use file_change::{FileChange, changed_ratio, passes};
pub use functions::{FunctionFigures, file_complexity, function_figures, function_lines};
pub use line_diff::{Hunk, LineDiff, has_same_lines, is_code, text_lines};
pub use lost_lines::lost_lines;
pub use merge::{Conflict, merge};
pub use mutation_scores::mutation_scores;
pub use reach::{Reach, function_slots, probes_by_line, reach};
pub use renames::pair_renames;
pub use reported_mutation::join_mutation;
pub use results::{UNLABELLED_SUITE, add_results};
pub use verdicts::clashing_shards;
