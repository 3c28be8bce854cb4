//! Adds the YAML block and the comments that follow a point to its result.

use covlens_model::Outcome;

use crate::results::duration;
use crate::{TestResult, limits};

#[derive(Default)]
pub struct Diagnostics {
    /// Whether nothing but diagnostics has come since the last point.
    follow_point: bool,
    /// Of the YAML block that is open, which may be a subtest's.
    yaml_indent: Option<usize>,
}

impl Diagnostics {
    pub fn begin(&mut self) {
        self.follow_point = true;
    }

    pub fn end(&mut self) {
        self.follow_point = false;
    }

    /// Returns whether the line is part of a YAML block, where nothing counts as TAP.
    pub fn take_yaml(&mut self, line: &str, last: Option<&mut TestResult>) -> bool {
        let content = line.trim_ascii();
        let indent = line.len() - line.trim_ascii_start().len();
        // A block that is never closed must not swallow the points after it.
        self.yaml_indent = (self.yaml_indent).filter(|&it| it <= indent || content.is_empty());
        let Some(yaml_indent) = self.yaml_indent else {
            self.yaml_indent = (content == "---" && indent > 0).then_some(indent);
            return self.yaml_indent.is_some();
        };
        let unindented = line.get(yaml_indent..).unwrap_or("").trim_end();
        if unindented == "..." {
            self.yaml_indent = None;
        } else if let Some(result) = last.filter(|_| self.follow_point) {
            match unindented.strip_prefix("duration_ms:") {
                Some(time) => result.duration_micros = duration::micros_of_milliseconds(time),
                None => add_to_message(result, unindented),
            }
        }
        true
    }

    pub fn take_comment(&mut self, comment: &str, last: Option<&mut TestResult>) {
        if comment.starts_with("Subtest") {
            self.end();
        } else if let Some(result) = last.filter(|_| self.follow_point) {
            add_to_message(result, comment);
        }
    }
}

fn add_to_message(result: &mut TestResult, line: &str) {
    if ![Outcome::Failed, Outcome::ExpectedFailure].contains(&result.outcome) {
        return;
    }
    match &mut result.message {
        None if line.is_empty() => {}
        None => result.message = Some(line.to_owned()),
        // The rest would be cut off anyway.
        Some(message) if message.len() > limits::MESSAGE_CHARACTERS * size_of::<char>() => {}
        Some(message) => message.extend(["\n", line]),
    }
}
