//! One file, line by line, as it was when it was recorded.

use std::collections::BTreeMap;

use anstyle::Style;
use covlens_analysis::{Line, LineState, source_text};

use super::misses::notes;
use super::report::{FileReport, Report};
use super::terminal::{BAD, FAINT, FAIR, GOOD, STRONG, inert, styled};
use super::{figures, functions, report_table, unmeasured};

pub fn render(report: &Report, source: &[u8]) -> String {
    let file = &report.files[0];
    let source_lines = source_text::lines(file.coverage.file, source);
    let measured: BTreeMap<u32, &Line> = file.lines.iter().map(|it| (it.number, it)).collect();
    let notes = notes(&file.coverage, &file.lines);
    let number_width = source_lines.len().to_string().len();
    let highest_count = file.lines.iter().filter_map(|line| line.count).max();

    let mut text = heading(file);
    for (number, source_line) in (1..).zip(&source_lines) {
        let line = measured.get(&number);
        let (mark, mark_style, text_style) = match line.map(|line| line.state) {
            Some(LineState::Covered) => ('+', GOOD, Style::new()),
            Some(LineState::Partial) => ('~', FAIR, FAIR),
            Some(LineState::Missed) => ('!', BAD, BAD),
            None => (' ', FAINT, Style::new()),
        };
        text += &styled(FAINT, format!("{number:>number_width$} "));
        if let Some(width) = highest_count.map(|count| count.to_string().len() + 1) {
            let count = line
                .and_then(|it| it.count)
                .map(|count| format!("{count}x"));
            text += &styled(
                mark_style,
                format!("{:>width$} ", count.unwrap_or_default()),
            );
        }
        text += &format!(
            "{} {}",
            styled(mark_style, mark),
            styled(text_style, inert(source_line))
        );
        if let Some(notes) = notes.get(&number) {
            text += &styled(FAINT, format!("  <- {}", inert(&notes.join(", "))));
        }
        text.push('\n');
    }
    text + "\n+ covered   ~ partial   ! missed\n"
        + &functions::missed_paths(file)
        + &functions::riskiest(&report.riskiest_functions())
        + &report_table::labels(report)
        + &unmeasured::list(&report.skipped)
}

fn heading(file: &FileReport) -> String {
    let measures = figures::measures(&file.totals).into_iter();
    let measures = measures.filter(|(_, ratio)| ratio.is_some_and(|it| it.total > 0));
    let measures = measures.map(|(title, ratio)| format!("{title} {}", figures::share(ratio)));
    let path = styled(STRONG, inert(file.coverage.file.path.as_str()));
    let complexity = covlens_analysis::file_complexity(file.coverage.file);
    let figures = Vec::from_iter(measures.chain(complexity.map(|it| format!("Complexity {it}"))));
    format!("{path}\n{}\n\n", figures.join("   "))
}
