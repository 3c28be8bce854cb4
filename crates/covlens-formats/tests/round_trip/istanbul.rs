use covlens_formats::WrittenFormat;
use covlens_model::{Code, Sketch};
use serde_json::{Value, json};

use crate::trip::*;

#[test]
fn istanbul_keeps_lines_statements_branches_and_functions() {
    for_each_trip(WrittenFormat::Istanbul, |before, after, seed| {
        have_the_same_figures(before, after, seed);
        if !before.file.outline.sketch().is_some_and(has_stretches) {
            let totals = before.totals();
            let statements = totals.statements.or(totals.lines);
            assert_eq!(statements, after.totals().statements, "seed {seed}");
        }
    });
}

fn has_stretches(sketch: Sketch) -> bool {
    matches!(sketch.code, Code::Stretches(_))
}

#[test]
fn an_end_column_that_is_unknown_stays_null() {
    let place = json!({"start": {"line": 1, "column": 2}, "end": {"line": 1, "column": null}});
    let original = json!({"a.ts": {"statementMap": {"0": place}, "s": {"0": 1}}});
    let record = record_in(&original.to_string());
    let (text, _) = written(WrittenFormat::Istanbul, &whole(&record), &[]);
    let again: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(again["/project/a.ts"]["statementMap"]["0"], place);
}
