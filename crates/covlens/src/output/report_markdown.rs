use covlens_analysis::LineState;
use covlens_model::Totals;

use super::markdown::{self, escape};
use super::report::Report;
use super::{figures, functions};

pub fn render(report: &Report, caveats: &[String]) -> String {
    let mut lines = vec!["## Coverage".to_owned(), String::new()];
    lines.extend(caveats.iter().map(|it| markdown::warning(it)));

    let count = figures::measure_count(report.totals.paths.is_some());
    let titles = &figures::measures(&report.totals).map(|(title, _)| title)[..count];
    let row = |name: &str, totals: &Totals, missed: &str| {
        let cells = figures::measures(totals).map(|(_, ratio)| figures::share(ratio));
        format!("| {name} | {} | {missed} |", cells[..count].join(" | "))
    };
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
    lines.extend(functions::effectiveness(&report.totals));
    lines.extend(report.mutation_sentence());
    for label in &report.labels {
        lines.extend([
            String::new(),
            format!("**{}**: {}", escape(label.name), label.figures()),
        ]);
        let shortfalls = label.shortfalls();
        lines.extend(shortfalls.map(|(path, ranges)| {
            format!(
                "- misses what another label reaches in {}: {ranges}",
                escape(path)
            )
        }));
    }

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
