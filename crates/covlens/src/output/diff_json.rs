use covlens_analysis::{LineState, passes};
use covlens_engine::BaseRecord;
use serde_json::{Value, json};

use super::diff::{Diff, FileDiff};
use crate::gates::{Gate, Measure};

/// `gates` is `None` if they cannot judge.
pub fn fields(diff: &Diff, gates: Option<&[Gate]>) -> Value {
    let change = diff.change;
    let files = diff.judged_files().map(|it| file(it, diff.is_lenient));
    json!({
        "base": {
            "name": change.base.name,
            "commit": change.base.commit,
            "has_record": change.base_record != BaseRecord::Absent,
        },
        "lines": diff.lines,
        "files": files.collect::<Value>(),
        "skipped": change.skipped,
        "gates": gates.map(|gates| gates.iter().map(gate).collect::<Value>()),
    })
}

pub fn file(file: &FileDiff, is_lenient: bool) -> Value {
    let change = file.change;
    json!({
        "path": change.path,
        "previous_path": change.previous_path,
        "lines": file.lines,
        "covered_lines": change.numbers(|state| passes(state, is_lenient)),
        "partial_lines": change.numbers(|state| state == LineState::Partial),
        "missed_lines": change.numbers(|state| state == LineState::Missed),
        "lost_lines": change.lost_lines,
    })
}

pub fn gate(gate: &Gate) -> Value {
    json!({
        "kind": match gate.measure {
            Measure::Total => "total",
            Measure::Changed => "changed",
        },
        "paths": gate.paths,
        "lines": gate.lines,
        "required": gate.required,
        "passed": gate.is_met(),
    })
}
