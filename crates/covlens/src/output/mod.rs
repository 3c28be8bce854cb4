//! Turns answers into text.

pub mod affected_list;
pub mod figures;
pub mod progress;
pub mod report;
pub mod report_json;
pub mod report_markdown;
pub mod report_table;
pub mod source_view;
pub mod summary;
pub mod terminal;
pub mod test_list;
