use std::iter;

use anstyle::Style;
use covlens_analysis::LineState;
use covlens_model::{Ratio, Totals};

use super::report::Report;
use super::terminal::{BAD, FAINT, FAIR, GOOD, STRONG, inert, styled};
use super::{figures, functions, unmeasured};

/// Coverage below this is shown in red, and from here up to all in yellow.
const FAIR_PERCENT: f64 = 80.0;

type Measure = (&'static str, fn(&Totals) -> Option<Ratio>);

struct Row {
    name: String,
    cells: Vec<(String, Style)>,
    missed: String,
}

/// The first is also shown as a fraction.
fn measures(totals: &Totals) -> Vec<Measure> {
    // Some tools' summaries count statements, and no lines.
    let has_lines = totals.lines.is_some() || totals.statements.is_none();
    let has_paths = totals.paths.is_some();
    let all: [(bool, Measure); 6] = [
        (has_lines, ("Lines", |it| it.lines)),
        (has_paths || !has_lines, ("Statements", |it| it.statements)),
        (true, ("Branches", |it| it.branches)),
        (true, ("Conditions", |it| it.conditions)),
        (true, ("Functions", |it| it.functions)),
        (has_paths, ("Paths", |it| it.paths)),
    ];
    let shown = all.into_iter().filter(|(is_shown, _)| *is_shown);
    shown.map(|(_, measure)| measure).collect()
}

pub fn render(report: &Report) -> String {
    let measures = measures(&report.totals);
    let titles = iter::once("Covered").chain(measures.iter().map(|(title, _)| *title));
    let mut rows = vec![Row {
        name: "File".to_owned(),
        cells: titles.map(|title| (title.to_owned(), STRONG)).collect(),
        missed: styled(STRONG, "Missed lines"),
    }];
    for file in report.files_with_code() {
        let name = inert(file.coverage.file.path.as_str());
        let missed = figures::ranges(&file.lines, LineState::Missed);
        rows.push(row(name, &file.totals, &measures, missed));
    }
    rows.push(row(
        "Total".to_owned(),
        &report.totals,
        &measures,
        String::new(),
    ));

    let mut text = lined_up(&rows);
    text += &format!("\nRecorded {}.\n", figures::tests(report.tests));
    let sentences = [
        functions::effectiveness(&report.totals),
        report.mutation_sentence(),
    ];
    text.extend(sentences.into_iter().flatten().map(|it| it + "\n"));
    text += &functions::riskiest(&report.riskiest_functions());
    text + &labels(report) + &unmeasured::list(&report.skipped)
}

/// The first row has the titles, and the last the total.
fn lined_up(rows: &[Row]) -> String {
    let widest = |width: &dyn Fn(&Row) -> usize| rows.iter().map(width).max().unwrap_or(0);
    let name_width = widest(&|row| row.name.chars().count());
    let columns = 0..rows[0].cells.len();
    let widths = Vec::from_iter(columns.map(|column| widest(&|row| row.cells[column].0.len())));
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
        for ((cell, style), width) in row.cells.iter().zip(&widths) {
            text += &styled(*style, format!("  {cell:>width$}"));
        }
        if !row.missed.is_empty() {
            text += &format!("  {}", row.missed);
        }
        text.push('\n');
    }
    text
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

fn row(name: String, totals: &Totals, measures: &[Measure], missed: String) -> Row {
    let ratios = Vec::from_iter(measures.iter().map(|(_, ratio_in)| ratio_in(totals)));
    let mut cells = vec![(figures::fraction(ratios[0]), Style::new())];
    cells.extend(
        ratios
            .iter()
            .map(|&it| (figures::percent(it), style_of(it))),
    );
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
