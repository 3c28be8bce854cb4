//! Lays a file's change out as the rows of a unified diff.

use covlens_analysis::source_text;

use super::diff::{FileDiff, Verdict};

use super::terminal::inert;

const CONTEXT_ROWS: usize = 2;

pub struct Row {
    /// `+`, `-` or a space.
    pub sign: char,
    /// In the work tree. A removed line has none.
    pub number: Option<u32>,
    pub verdict: Option<Verdict>,
    pub text: String,
    pub note: Option<String>,
}

impl Row {
    /// The verdict, in a column of one width.
    pub fn verdict_cell(&self) -> String {
        format!("{:7}", self.verdict.map_or("", Verdict::name))
    }

    pub fn number_cell(&self) -> String {
        format!(
            "{:>5}",
            self.number.map_or(String::new(), |it| it.to_string())
        )
    }

    pub fn note_cell(&self) -> String {
        let note = self.note.as_ref();
        note.map_or(String::new(), |it| format!("  <- {}", inert(it)))
    }
}

/// The rows that are wanted, with some around them. Rows are left out between two stretches.
pub fn stretches(file: &FileDiff, is_wanted: impl Fn(&Row) -> bool) -> Vec<Vec<Row>> {
    let rows = all_rows(file);
    let wanted: Vec<bool> = rows.iter().map(is_wanted).collect();
    let mut stretches = vec![Vec::new()];
    for (index, row) in rows.into_iter().enumerate() {
        let end = wanted.len().min(index + CONTEXT_ROWS + 1);
        let is_shown = wanted[index.saturating_sub(CONTEXT_ROWS)..end].contains(&true);
        match stretches.last_mut() {
            Some(stretch) if is_shown => stretch.push(row),
            Some(stretch) if stretch.is_empty() => {}
            _ => stretches.push(Vec::new()),
        }
    }
    stretches.retain(|stretch| !stretch.is_empty());
    stretches
}

fn all_rows(file: &FileDiff) -> Vec<Row> {
    let old = source_text::lines(file.coverage.file, &file.change.old_text);
    let new = source_text::lines(file.coverage.file, &file.change.new_text);
    let notes = file.notes();
    let text_of =
        |lines: &[String], number: u32| lines.get(number as usize - 1).cloned().unwrap_or_default();
    let removed = |number| Row {
        sign: '-',
        number: None,
        verdict: None,
        text: text_of(&old, number),
        note: None,
    };
    let present = |sign, number| Row {
        sign,
        number: Some(number),
        verdict: file.verdicts.get(&number).copied(),
        text: text_of(&new, number),
        note: notes.get(&number).cloned(),
    };

    let mut rows = Vec::new();
    let mut next = 1;
    for hunk in &file.change.diff.hunks {
        rows.extend((next..hunk.new.start).map(|number| present(' ', number)));
        rows.extend(hunk.old.clone().map(removed));
        rows.extend(hunk.new.clone().map(|number| present('+', number)));
        next = hunk.new.end;
    }
    rows.extend((next..=new.len() as u32).map(|number| present(' ', number)));
    rows
}
