//! Functions with their coverage, complexity and missed paths, as text.

use covlens_analysis::{FunctionFigures, words};
use covlens_model::{CodePath, Flow, Totals};

use super::figures;
use super::report::{FileReport, ListedFunction};
use super::table::{Align, Table};
use super::terminal::{FAINT, STRONG, inert, styled};

const PATHS_SHOWN_PER_FUNCTION: usize = 25;

const COLUMNS: [(&str, Align); 7] = [
    ("Function", Align::Left),
    ("Place", Align::Left),
    ("Complexity", Align::Right),
    ("CRAP", Align::Right),
    ("Statements", Align::Right),
    ("Branches", Align::Right),
    ("Paths", Align::Right),
];

pub fn table(functions: &[ListedFunction]) -> String {
    let has_paths = functions.iter().any(|(_, it)| it.paths.is_some());
    let column_count = COLUMNS.len() - usize::from(!has_paths);
    let mut table = Table::new(&COLUMNS[..column_count]);
    for (path, it) in functions {
        let cells = [
            it.function.name.clone(),
            format!("{path}:{}", it.function.line),
            it.complexity().to_string(),
            format!("{:.1}", it.crap()),
            figures::share(Some(it.statements)),
            figures::share(Some(it.branches)),
            figures::share(it.paths),
        ];
        table.add(cells.into_iter().take(column_count));
    }
    table.render()
}

pub fn riskiest(functions: &[ListedFunction]) -> String {
    match functions {
        [] => String::new(),
        _ => format!(
            "\nThe riskiest functions, complex and little covered:\n{}",
            table(functions)
        ),
    }
}

/// The three test effectiveness ratios, where paths are measured.
pub fn effectiveness(totals: &Totals) -> Option<String> {
    totals.paths?;
    let [statements, branches, paths] =
        [totals.statements, totals.branches, totals.paths].map(figures::share);
    Some(format!(
        "TER1 (statements) {statements}, TER2 (branches) {branches}, TER3 (paths) {paths}."
    ))
}

pub fn missed_paths(file: &FileReport) -> String {
    let functions = file.functions.iter().flatten();
    let text: String = functions
        .filter_map(|it| missed_paths_of(file, it))
        .collect();
    match text.is_empty() {
        true => text,
        false => format!("\nMissed paths, as start-end -> target:\n{text}"),
    }
}

fn missed_paths_of(file: &FileReport, figures: &FunctionFigures) -> Option<String> {
    let missed = figures.missed_paths(&file.coverage);
    let flow = figures.flow.filter(|_| !missed.is_empty())?;
    let name = styled(STRONG, inert(&figures.function.name));
    let (count, total) = (missed.len(), flow.paths.len());
    let mut text = format!(
        "  {name} (line {}): {count} of {total}",
        figures.function.line
    );
    if !figures.is_reached {
        return Some(text + ", since it is never called\n");
    }
    text.push('\n');
    let shown = &missed[..count.min(PATHS_SHOWN_PER_FUNCTION)];
    let width = shown.iter().map(|it| ends(flow, it).len()).max()?;
    for path in shown {
        let (ends, words) = (ends(flow, path), words::paths::describe(flow, path));
        text += &format!("    {ends:width$}  {words}\n");
    }
    if count > shown.len() {
        let more = format!(
            "and {} more, which `--format json` lists",
            count - shown.len()
        );
        text += &format!("    {}\n", styled(FAINT, more));
    }
    Some(text)
}

fn ends(flow: &Flow, path: &CodePath) -> String {
    let target = flow
        .target_of(path)
        .map_or("out".to_owned(), |it| it.line.to_string());
    format!(
        "{}-{} -> {target}",
        flow.start_of(path).line,
        flow.jump_of(path).line
    )
}
