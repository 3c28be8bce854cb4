use covlens_analysis::{FileCoverage, FunctionFigures, LineState, words};
use serde_json::{Value, json};

use super::imported_mutants;
use super::labels::LabelReport;
use super::report::{FileReport, Report};

pub fn fields(report: &Report, in_detail: bool) -> Value {
    let files: Vec<Value> = report.files.iter().map(|it| file(it, in_detail)).collect();
    let riskiest = report.riskiest_functions().into_iter().map(|(path, it)| {
        let mut fields =
            json!({ "path": path, "name": it.function.name, "line": it.function.line });
        add_figures(&mut fields, Some(it));
        fields
    });
    let mutants = &report.imported_mutants;
    json!({
        "totals": report.totals,
        "tests": report.tests,
        "files": files,
        "skipped": report.skipped,
        "riskiest_functions": Vec::from_iter(riskiest),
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
        "complexity": covlens_analysis::file_complexity(file.coverage.file),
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
        fields["functions"] = functions(file);
        fields["missed_branches"] = missed_branches(&file.coverage);
        fields["missed_conditions"] = missed_conditions(&file.coverage);
        fields["missed_paths"] = missed_paths(file);
    }
    fields
}

fn functions(file: &FileReport) -> Value {
    let coverage = &file.coverage;
    let functions = coverage.file.outline.functions.iter().enumerate();
    let known = functions.filter(|(_, it)| coverage.is_known(it.probe));
    let described = known.map(|(index, function)| {
        let mut fields = json!({
            "name": function.name,
            "line": function.line,
            "end_line": function.span.end.line,
            "covered": coverage.is_reached(function.probe),
            "count": coverage.count(function.probe),
        });
        add_figures(&mut fields, file.functions.as_ref().map(|it| &it[index]));
        fields
    });
    described.collect()
}

fn add_figures(fields: &mut Value, figures: Option<&FunctionFigures>) {
    let totals = |it: &FunctionFigures| json!({ "statements": it.statements, "branches": it.branches, "paths": it.paths });
    fields["totals"] = figures.map(totals).into();
    fields["complexity"] = figures.map(FunctionFigures::complexity).into();
    fields["crap"] = figures.map(|it| (it.crap() * 100.0).round() / 100.0).into();
}

fn missed_paths(file: &FileReport) -> Value {
    let Some(functions) = file
        .functions
        .as_ref()
        .filter(|_| file.totals.paths.is_some())
    else {
        return Value::Null;
    };
    let mut listed = Vec::new();
    for (figures, flow) in functions.iter().filter_map(|it| Some((it, it.flow?))) {
        let missed = figures.missed_paths(&file.coverage).into_iter();
        listed.extend(missed.map(|path| {
            json!({
                "function": figures.function.name,
                "start": flow.start_of(path).line,
                "end": flow.jump_of(path).line,
                "target": flow.target_of(path).map(|it| it.line),
                "description": words::paths::describe(flow, path),
            })
        }));
    }
    listed.into()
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
