//! Turns answers into text.

pub mod affected_list;
pub mod cpan_json;
pub mod cpan_view;
pub mod deployment;
pub mod diff;
pub mod diff_github;
pub mod diff_json;
pub mod diff_markdown;
pub mod diff_rows;
pub mod diff_view;
pub mod duplicates_json;
pub mod duplicates_view;
pub mod foreign;
pub mod functions;
pub mod imported_mutants;
pub mod labels;
pub mod markdown;
pub mod mutants;
pub mod mutants_json;
pub mod mutants_view;
pub mod progress;
pub mod report;
pub mod report_json;
pub mod report_markdown;
pub mod report_table;
pub mod requirement;
pub mod source_view;
pub mod summary;
pub mod suspects_json;
pub mod suspects_view;
pub mod suspects_words;
pub mod table;
pub mod terminal;
pub mod test_list;
pub mod trend;

pub use covlens_analysis::words::{figures, misses};
