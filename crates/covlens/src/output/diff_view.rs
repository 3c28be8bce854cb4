//! The diff itself, with a verdict beside each line that has one.

use anstyle::Style;

use super::diff::{Diff, FileDiff, Verdict};
use super::diff_rows::{Row, stretches};
use super::terminal::{BAD, FAINT, FAIR, GOOD, STRONG, inert, styled};
use super::{figures, unmeasured};

pub fn render(diff: &Diff) -> String {
    let mut text = files(diff);
    for sentence in diff.summary() {
        text += &format!("{}\n", inert(&sentence));
    }
    text + &unmeasured::list(&diff.change.skipped)
}

pub fn files(diff: &Diff) -> String {
    let mut text = String::new();
    for file in &diff.files {
        let stretches = stretches(file, |row| row.sign != ' ' || row.verdict.is_some());
        let stretches = stretches.iter().map(|rows| rows.iter().map(line).collect());
        let gap = styled(FAINT, format!("{:>13}", "...")) + "\n";
        text += &heading(file);
        text += &stretches.collect::<Vec<String>>().join(&gap);
        text.push('\n');
    }
    text
}

fn heading(file: &FileDiff) -> String {
    let mut heading = styled(STRONG, inert(file.change.path.as_str()));
    if let Some(previous) = &file.change.previous_path {
        heading += &format!(" (renamed from {})", inert(previous.as_str()));
    }
    if file.lines.total > 0 {
        heading += &format!("  {}", figures::share(Some(file.lines)));
    }
    heading + "\n"
}

fn line(row: &Row) -> String {
    let (verdict_style, text_style) = match row.verdict {
        Some(Verdict::Covered) => (GOOD, Style::new()),
        Some(Verdict::Partial) => (FAIR, FAIR),
        Some(Verdict::Missed | Verdict::Lost) => (BAD, BAD),
        None if row.sign == '+' => (Style::new(), Style::new()),
        None => (Style::new(), FAINT),
    };
    let code = format!("{} {}", row.sign, inert(&row.text));
    format!(
        "{} {} {}{}\n",
        styled(verdict_style, row.verdict_cell()),
        styled(FAINT, row.number_cell()),
        styled(text_style, code.trim_end()),
        styled(FAINT, row.note_cell())
    )
}
