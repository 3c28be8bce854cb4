//! Workflow commands, from which GitHub Actions makes annotations.

use std::ops::RangeInclusive;

use super::diff::{Diff, FileDiff, Verdict};
use super::terminal::inert;
use crate::gates::Gate;

/// `prefix` leads from the repository's root, where GitHub's paths start, to the project's.
pub fn render(
    diff: &Diff,
    prefix: &str,
    caveats: &[String],
    gates: Result<&[Gate], &anyhow::Error>,
) -> String {
    let mut text = String::new();
    // GitHub shows only the first few of each level, so what concerns the whole goes first.
    let failures = match gates {
        Ok(gates) => Vec::from_iter(gates.iter().filter(|it| !it.is_met()).map(Gate::to_string)),
        Err(error) => vec![format!("{error:#}")],
    };
    for failure in failures {
        text += &command("error", "title=Coverage gate", &failure);
    }
    for caveat in caveats {
        text += &command("warning", "title=Coverage", caveat);
    }
    let summary = diff.summary().join(" ");
    text += &command("notice", "title=Coverage of the change", &summary);

    for file in diff.judged_files() {
        let path = format!("{prefix}{}", file.change.path);
        text += &annotations(diff, file, &path);
    }
    for skipped in &diff.change.skipped {
        let path = format!("{prefix}{}", skipped.path);
        let properties = place(&path, &(skipped.line..=skipped.line), "Not measured");
        text += &command("notice", &properties, &skipped.reason);
    }
    text
}

fn annotations(diff: &Diff, file: &FileDiff, path: &str) -> String {
    let notes = file.notes();
    let mut text = String::new();
    let mut warn = |lines: RangeInclusive<u32>, title: &str, message: String| {
        text += &command("warning", &place(path, &lines, title), &message);
    };
    let runs = file.runs().into_iter();
    for (verdict, lines) in runs.filter(|(it, _)| diff.needs_test(*it)) {
        let unreached = match (lines.start(), lines.end()) {
            (first, last) if first == last => format!("No test reaches line {first}"),
            (first, last) => format!("No test reaches lines {first}-{last}"),
        };
        match verdict {
            Verdict::Missed => warn(lines, "Not covered", format!("{unreached}.")),
            Verdict::Lost => warn(lines, "Coverage lost", format!("{unreached} any more.")),
            Verdict::Partial | Verdict::Covered => {
                for (&line, note) in notes.range(lines) {
                    let message = format!("Line {line}: {note}.");
                    warn(line..=line, "Partly covered", message);
                }
            }
        }
    }
    text
}

fn place(path: &str, lines: &RangeInclusive<u32>, title: &str) -> String {
    let path = escape(path).replace(':', "%3A").replace(',', "%2C");
    let (first, last) = (lines.start(), lines.end());
    format!("file={path},line={first},endLine={last},title={title}")
}

fn command(level: &str, properties: &str, message: &str) -> String {
    format!("::{level} {properties}::{}\n", escape(message))
}

fn escape(text: &str) -> String {
    inert(
        &text
            .replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A"),
    )
}
