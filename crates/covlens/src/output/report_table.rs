use anstyle::Style;
use covlens_analysis::LineState;
use covlens_model::{Ratio, Skipped, Totals};

use super::figures;
use super::report::Report;
use super::terminal::{BAD, FAINT, FAIR, GOOD, STRONG, inert, styled};

/// Coverage below this is shown in red, and from here up to all in yellow.
const FAIR_PERCENT: f64 = 80.0;

const TITLES: [&str; 5] = ["Covered", "Lines", "Branches", "Conditions", "Functions"];

struct Row {
    name: String,
    cells: [(String, Style); 5],
    missed: String,
}

pub fn render(report: &Report) -> String {
    let mut titles = TITLES;
    // Some tools' summaries count statements, and no lines.
    let has_lines = report.totals.lines.is_some() || report.totals.statements.is_none();
    if !has_lines {
        titles[1] = "Statements";
    }
    let mut rows = vec![Row {
        name: "File".to_owned(),
        cells: titles.map(|title| (title.to_owned(), STRONG)),
        missed: styled(STRONG, "Missed lines"),
    }];
    for file in report.files_with_code() {
        let missed = figures::ranges(&file.lines, LineState::Missed);
        rows.push(row(
            inert(file.coverage.file.path.as_str()),
            &file.totals,
            has_lines,
            missed,
        ));
    }
    rows.push(row(
        "Total".to_owned(),
        &report.totals,
        has_lines,
        String::new(),
    ));

    let widest = |width: &dyn Fn(&Row) -> usize| rows.iter().map(width).max().unwrap_or(0);
    let name_width = widest(&|row| row.name.chars().count());
    let widths: [usize; 5] = std::array::from_fn(|column| widest(&|row| row.cells[column].0.len()));
    let rule_width = name_width + widths.iter().map(|width| width + 2).sum::<usize>();

    let mut text = String::new();
    for (index, row) in rows.iter().enumerate() {
        let is_total = index == rows.len() - 1;
        if is_total {
            text += &styled(FAINT, "-".repeat(rule_width));
            text.push('\n');
        }
        let name_style = if index == 0 || is_total {
            STRONG
        } else {
            Style::new()
        };
        text += &styled(name_style, format!("{:name_width$}", row.name));
        for ((cell, style), width) in row.cells.iter().zip(widths) {
            text += &styled(*style, format!("  {cell:>width$}"));
        }
        if !row.missed.is_empty() {
            text += &format!("  {}", row.missed);
        }
        text.push('\n');
    }
    text += &format!("\nRecorded {}.\n", figures::tests(report.tests));
    text.extend(report.mutation_sentence().map(|it| it + "\n"));
    text + &labels(report) + &skipped(&report.skipped)
}

pub fn labels(report: &Report) -> String {
    let mut text = String::new();
    for label in &report.labels {
        text += &format!(
            "\n{}: {}\n",
            styled(STRONG, inert(label.name)),
            label.figures()
        );
        for (path, ranges) in label.shortfalls() {
            text += &format!(
                "  misses what another label reaches in {}: {ranges}\n",
                inert(path)
            );
        }
    }
    text
}

pub fn skipped(skipped: &[Skipped]) -> String {
    if skipped.is_empty() {
        return String::new();
    }
    let places = skipped
        .iter()
        .map(|it| format!("  {}\n", inert(&it.to_string())));
    format!(
        "\n{}\n{}",
        styled(FAIR, "Not measured:"),
        places.collect::<String>()
    )
}

fn row(name: String, totals: &Totals, has_lines: bool, missed: String) -> Row {
    let main = if has_lines {
        totals.lines
    } else {
        totals.statements
    };
    let percent = |ratio| (figures::percent(ratio), style_of(ratio));
    let cells = [
        (figures::fraction(main), Style::new()),
        percent(main),
        percent(totals.branches),
        percent(totals.conditions),
        percent(totals.functions),
    ];
    Row {
        name,
        cells,
        missed,
    }
}

fn style_of(ratio: Option<Ratio>) -> Style {
    match ratio.and_then(Ratio::percent) {
        None => FAINT,
        Some(100.0) => GOOD,
        Some(FAIR_PERCENT..) => FAIR,
        Some(_) => BAD,
    }
}
