//! How well the change to one file is tested.

use covlens_model::{ProjectPath, Ratio};

use crate::{Line, LineDiff, LineState};

pub struct FileChange {
    pub path: ProjectPath,
    /// Its path in the base, if it was renamed.
    pub previous_path: Option<ProjectPath>,
    /// Empty for a new file.
    pub old_text: Vec<u8>,
    pub new_text: Vec<u8>,
    pub diff: LineDiff,
    /// The changed lines that are executable, ascending.
    pub lines: Vec<Line>,
    /// Unchanged lines that were reached in the base and are missed now, ascending.
    pub lost_lines: Vec<u32>,
}

impl FileChange {
    pub fn unchanged(path: ProjectPath, text: Vec<u8>) -> Self {
        Self {
            path,
            previous_path: None,
            old_text: text.clone(),
            new_text: text,
            diff: LineDiff::default(),
            lines: Vec::new(),
            lost_lines: Vec::new(),
        }
    }

    pub fn numbers(&self, is_wanted: impl Fn(LineState) -> bool) -> Vec<u32> {
        let lines = self.lines.iter().filter(|line| is_wanted(line.state));
        lines.map(|line| line.number).collect()
    }

    pub fn has_changed_line(&self, number: u32) -> bool {
        self.lines
            .binary_search_by_key(&number, |it| it.number)
            .is_ok()
    }
}

/// Whether a changed line counts as covered.
pub fn passes(state: LineState, is_lenient: bool) -> bool {
    state == LineState::Covered || (is_lenient && state == LineState::Partial)
}

pub fn changed_ratio<'a>(
    files: impl IntoIterator<Item = &'a FileChange>,
    is_lenient: bool,
) -> Ratio {
    let lines = files.into_iter().flat_map(|file| &file.lines);
    Ratio::count(lines.map(|line| passes(line.state, is_lenient)))
}
