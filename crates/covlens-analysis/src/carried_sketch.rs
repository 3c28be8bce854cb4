//! Moves what a report said of a file onto a later version, with no parser for its language.

use std::collections::BTreeMap;

use covlens_model::{Branch, Code, Probe, Sketch, SketchedFunction};

use crate::line_diff::{LineDiff, is_code, text_lines};
use crate::moves::Translation;

/// New and edited lines that look like code start missed, and the others keep their hits.
pub fn carried_sketch(old: &Sketch, diff: &LineDiff, new_text: &[u8]) -> (Sketch, Translation) {
    let mut table = Translation::new();
    if matches!(old.code, Code::Summary(_) | Code::Unknown) {
        let code = Code::Unknown;
        return (
            Sketch {
                code,
                dialect: old.dialect.clone(),
                ..Sketch::default()
            },
            table,
        );
    }
    let texts = Vec::from_iter(text_lines(new_text));
    let added = diff
        .added()
        .filter(|&line| is_code(texts[line as usize - 1]));
    let mut lines: BTreeMap<u32, Vec<Probe>> = added.map(|line| (line, Vec::new())).collect();
    for (line, probe) in old.code.lines() {
        if let Some(line) = diff.follow(line) {
            lines.entry(line).or_default().push(probe);
        }
    }
    let branches = (old.first_branch_probe()..).zip(old.all_branches());
    let branches = branches.filter_map(|(probe, branch)| {
        let line = diff.follow(branch.line)?;
        Some((
            vec![probe],
            Branch {
                line,
                ..branch.clone()
            },
        ))
    });
    let (of_branches, branches): (Vec<_>, Vec<_>) = branches.unzip();
    let functions = (old.first_function_probe()..).zip(old.all_functions());
    let functions = functions.filter_map(|(probe, function)| {
        let moved = SketchedFunction {
            line: diff.follow(function.line)?,
            name: function.name.clone(),
            end_line: function.end_line.and_then(|it| diff.follow(it)),
        };
        Some((vec![probe], moved))
    });
    let (of_functions, functions): (Vec<_>, Vec<_>) = functions.unzip();

    let earlier_probes = lines.values().chain(&of_branches).chain(&of_functions);
    for (probe, earlier) in (0..).zip(earlier_probes) {
        for &from in earlier {
            table.entry(from).or_default().push(probe);
        }
    }
    let sketch = Sketch {
        dialect: old.dialect.clone(),
        code: Code::Lines(lines.into_keys().collect()),
        branches: old.branches.as_ref().map(|_| branches),
        functions: old.functions.as_ref().map(|_| functions),
        lacks_missed_lines: old.lacks_missed_lines,
    };
    (sketch, table)
}
