use covlens_analysis::LineState;
use covlens_model::Totals;

use super::report::Report;
use super::{figures, terminal};

pub fn render(report: &Report, caveats: &[String]) -> String {
    let mut lines = vec!["## Coverage".to_owned(), String::new()];
    for caveat in caveats {
        lines.extend([format!("> **Warning:** {}", escape(caveat)), String::new()]);
    }

    let titles = figures::measures(&report.totals).map(|(title, _)| title);
    lines.push(format!("| File | {} | Missed lines |", titles.join(" | ")));
    lines.push(format!("| --- |{} --- |", " ---: |".repeat(titles.len())));
    for file in report.files_with_code() {
        let missed = figures::ranges(&file.lines, LineState::Missed);
        lines.push(row(
            &escape(file.coverage.file.path.as_str()),
            &file.totals,
            &missed,
        ));
    }
    lines.push(row("**Total**", &report.totals, ""));
    lines.extend([
        String::new(),
        format!("Recorded {}.", figures::tests(report.tests)),
    ]);

    if !report.skipped.is_empty() {
        lines.extend([String::new(), "Not measured:".to_owned(), String::new()]);
        lines.extend(
            report
                .skipped
                .iter()
                .map(|it| format!("- {}", escape(&it.to_string()))),
        );
    }
    lines.join("\n") + "\n"
}

fn row(name: &str, totals: &Totals, missed: &str) -> String {
    let cells = figures::measures(totals).map(|(_, ratio)| match ratio {
        Some(it) if it.total > 0 => {
            format!("{} ({})", figures::percent(ratio), figures::fraction(ratio))
        }
        _ => "-".to_owned(),
    });
    format!("| {name} | {} | {missed} |", cells.join(" | "))
}

/// Keeps text from being read as markup, a table cell's end or a mention.
fn escape(text: &str) -> String {
    let characters: Vec<char> = terminal::inert(text).chars().collect();
    let is_word_at = |index: usize| characters.get(index).is_some_and(|it| it.is_alphanumeric());
    let mut escaped = String::new();
    for (index, &character) in characters.iter().enumerate() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '@' => escaped.push_str("@&#8203;"),
            // Inside a word, as in most file names, an underscore is no emphasis.
            '_' if index > 0 && is_word_at(index - 1) && is_word_at(index + 1) => escaped.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => {
                escaped.extend(['\\', character])
            }
            other => escaped.push(other),
        }
    }
    escaped
}
