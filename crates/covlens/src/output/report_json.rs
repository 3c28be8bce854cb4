use covlens_analysis::{FileCoverage, LineState};
use serde_json::{Value, json};

use super::imported_mutants;
use super::labels::LabelReport;
use super::report::{FileReport, Report};

pub fn fields(report: &Report, in_detail: bool) -> Value {
    let files: Vec<Value> = report.files.iter().map(|it| file(it, in_detail)).collect();
    let mutants = &report.imported_mutants;
    json!({
        "totals": report.totals,
        "tests": report.tests,
        "files": files,
        "skipped": report.skipped,
        "labels": Vec::from_iter(report.labels.iter().map(LabelReport::json)),
        "imported_mutation": (!mutants.is_empty()).then(|| imported_mutants::figures_json(mutants)),
    })
}

pub fn file(file: &FileReport, in_detail: bool) -> Value {
    let numbers = |states: &[LineState]| -> Vec<u32> {
        let lines = file
            .lines
            .iter()
            .filter(|line| states.contains(&line.state));
        lines.map(|line| line.number).collect()
    };
    let mut fields = json!({
        "path": file.coverage.file.path,
        "has_source": file.coverage.file.source.is_some(),
        "totals": file.totals,
        "covered_lines": numbers(&[LineState::Covered, LineState::Partial]),
        "partial_lines": numbers(&[LineState::Partial]),
        "missed_lines": numbers(&[LineState::Missed]),
    });
    let counts = file
        .lines
        .iter()
        .map(|it| Some(json!({ "line": it.number, "count": it.count? })));
    if let Some(counts @ [_, ..]) = counts.collect::<Option<Vec<_>>>().as_deref() {
        fields["line_counts"] = counts.into();
    }
    if in_detail {
        fields["functions"] = functions(&file.coverage);
        fields["missed_branches"] = missed_branches(&file.coverage);
        fields["missed_conditions"] = missed_conditions(&file.coverage);
        fields["missed_paths"] = Value::Null;
    }
    fields
}

fn functions(coverage: &FileCoverage) -> Value {
    let functions = coverage.file.outline.functions.iter();
    let functions = functions
        .filter(|it| coverage.is_known(it.probe))
        .map(|function| {
            json!({
                "name": function.name,
                "line": function.line,
                "end_line": function.span.end.line,
                "covered": coverage.is_reached(function.probe),
                "count": coverage.count(function.probe),
            })
        });
    functions.collect()
}

fn missed_branches(coverage: &FileCoverage) -> Value {
    let arms = coverage.missed_arms();
    arms.map(|(decision, arm)| json!({ "line": decision.span.start.line, "arm": arm.label }))
        .collect()
}

fn missed_conditions(coverage: &FileCoverage) -> Value {
    let starts = coverage
        .missed_conditions()
        .map(|condition| condition.span.start);
    starts
        .map(|start| json!({ "line": start.line, "column": start.column + 1 }))
        .collect()
}
