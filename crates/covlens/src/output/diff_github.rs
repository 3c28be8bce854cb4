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
        Ok(gates) => gates
            .iter()
            .filter(|it| !it.is_met())
            .map(Gate::to_string)
            .collect(),
        Err(error) => vec![format!("{error:#}")],
    };
    text.extend(
        failures
            .iter()
            .map(|it| command("error", "title=Coverage gate", it)),
    );
    text.extend(
        caveats
            .iter()
            .map(|it| command("warning", "title=Coverage", it)),
    );
    text += &command(
        "notice",
        "title=Coverage of the change",
        &diff.summary().join(" "),
    );

    for file in diff.judged_files() {
        let path = format!("{prefix}{}", file.change.path);
        for finding in findings(diff, file) {
            let properties = place(&path, &finding.lines, finding.title);
            text += &command("warning", &properties, &finding.message);
        }
    }
    for skipped in &diff.change.skipped {
        let path = format!("{prefix}{}", skipped.path);
        let properties = place(&path, &(skipped.line..=skipped.line), "Not measured");
        text += &command("notice", &properties, &skipped.reason);
    }
    text
}

struct Finding {
    lines: RangeInclusive<u32>,
    title: &'static str,
    message: String,
}

fn findings(diff: &Diff, file: &FileDiff) -> Vec<Finding> {
    let notes = file.notes();
    let mut findings = Vec::new();
    for (verdict, lines) in file
        .runs()
        .into_iter()
        .filter(|(it, _)| diff.needs_test(*it))
    {
        let mut add = |lines, title, message| {
            findings.push(Finding {
                lines,
                title,
                message,
            })
        };
        let subject = match (lines.start(), lines.end()) {
            (first, last) if first == last => format!("line {first}"),
            (first, last) => format!("lines {first}-{last}"),
        };
        match verdict {
            Verdict::Missed => add(lines, "Not covered", format!("No test reaches {subject}.")),
            Verdict::Lost => add(
                lines,
                "Coverage lost",
                format!("No test reaches {subject} any more."),
            ),
            Verdict::Partial | Verdict::Covered => {
                for (&line, note) in notes.range(lines) {
                    add(
                        line..=line,
                        "Partly covered",
                        format!("Line {line}: {note}."),
                    );
                }
            }
        }
    }
    findings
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
