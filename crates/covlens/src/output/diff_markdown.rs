//! A comment for a pull request.

use super::diff::{Diff, FileDiff, Verdict};
use super::diff_rows::{Row, stretches};
use super::figures;
use super::markdown::{self, escape};
use super::terminal::inert;
use crate::gates::Gate;

// Together these stay below the 65,536 characters that GitHub allows a comment.
const GATES_BYTES: usize = 5_000;
const TABLE_BYTES: usize = 20_000;
const EXCERPTS_BYTES: usize = 25_000;
const SKIPPED_BYTES: usize = 5_000;

const RANGES_PER_CELL: usize = 20;

pub fn render(diff: &Diff, caveats: &[String], gates: Result<&[Gate], &anyhow::Error>) -> String {
    let mut blocks = vec!["## Coverage of the change\n".to_owned()];
    blocks.extend(caveats.iter().map(|it| markdown::warning(it)));
    blocks.push(escape(&diff.summary().join(" ")) + "\n");
    blocks.push(match gates {
        Ok(gates) => within(GATES_BYTES, "gates", gates.iter().map(verdict_of)),
        Err(error) => markdown::warning(&format!("{error:#}")),
    });
    blocks.extend([table(diff), excerpts(diff), skipped(diff)]);
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

pub fn verdict_of(gate: &Gate) -> String {
    let word = if gate.is_met() {
        "Passed:"
    } else {
        "**Failed:**"
    };
    format!("- {word} {}\n", escape(&gate.to_string()))
}

pub fn table(diff: &Diff) -> String {
    let mut files: Vec<&FileDiff> = diff.judged_files().collect();
    if files.is_empty() {
        return String::new();
    }
    // If rows must go, let it be those with nothing to mend.
    files.sort_by_key(|file| !needs_tests(diff, file));
    let rows = within(TABLE_BYTES, "files", files.into_iter().map(table_row));
    format!(
        "| File | Covered | Partial | Missed | Lost |\n| --- | ---: | --- | --- | --- |\n{rows}"
    )
}

fn needs_tests(diff: &Diff, file: &FileDiff) -> bool {
    file.verdicts.values().any(|&it| diff.needs_test(it))
}

fn table_row(file: &FileDiff) -> String {
    let runs = file.runs();
    let cells = [Verdict::Partial, Verdict::Missed, Verdict::Lost].map(|verdict| {
        let runs = runs.iter().filter(|(it, _)| *it == verdict);
        let mut ranges: Vec<_> = runs
            .map(|(_, lines)| figures::range(*lines.start(), *lines.end()))
            .collect();
        if ranges.len() > RANGES_PER_CELL {
            ranges.truncate(RANGES_PER_CELL);
            ranges.push("…".to_owned());
        }
        ranges.join(", ")
    });
    let covered = figures::share(Some(file.lines));
    let path = escape(file.change.path.as_str());
    format!("| {path} | {covered} | {} |\n", cells.join(" | "))
}

fn excerpts(diff: &Diff) -> String {
    let files = diff.files.iter().filter(|file| needs_tests(diff, file));
    let excerpts = within(
        EXCERPTS_BYTES,
        "files",
        files.map(|file| excerpt(diff, file)),
    );
    if excerpts.is_empty() {
        return excerpts;
    }
    format!("<details><summary>Lines that need a test</summary>\n{excerpts}\n</details>\n")
}

fn excerpt(diff: &Diff, file: &FileDiff) -> String {
    // The sign goes first, since that is where a diff gets its colours from.
    let line = |row: &Row| {
        let (verdict, number, note) = (row.verdict_cell(), row.number_cell(), row.note_cell());
        let line = format!("{} {verdict} {number} {}{note}", row.sign, inert(&row.text));
        format!("{}\n", line.trim_end())
    };
    let stretches = stretches(file, |row| {
        row.verdict.is_some_and(|it| diff.needs_test(it))
    });
    let stretches = stretches.iter().map(|rows| rows.iter().map(line).collect());
    let code = stretches.collect::<Vec<String>>().join("@@\n");
    let path = escape(file.change.path.as_str());
    format!("\nIn {path}:\n\n{}", markdown::code_block("diff", &code))
}

fn skipped(diff: &Diff) -> String {
    let places = diff.change.skipped.iter();
    let items = places.map(|it| format!("- {}\n", escape(&it.to_string())));
    match within(SKIPPED_BYTES, "places", items) {
        items if items.is_empty() => items,
        items => format!("Not measured:\n\n{items}"),
    }
}

/// The parts that fit into `budget`, and how many do not.
fn within(budget: usize, kind: &str, parts: impl Iterator<Item = String>) -> String {
    let mut text = String::new();
    let mut left_out = 0;
    for part in parts {
        match text.len() + part.len() <= budget {
            true => text += &part,
            false => left_out += 1,
        }
    }
    if left_out > 0 {
        text += &format!("\nThere is no room for {left_out} of the {kind}; see `covlens diff`.\n");
    }
    text
}
