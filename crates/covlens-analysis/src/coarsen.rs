//! Finds common ground between different outlines of one file.

use std::collections::BTreeMap;

use covlens_model::{
    Function, Granularity, Outline, Position, Probe, Record, Span, Statement, Totals,
};

use crate::FileCoverage;

/// The outline that all of `files` can be expressed in: the coarsest of them, and at best lines.
pub fn common_outline(files: &[(&Record, &covlens_model::FileRecord)]) -> Outline {
    let outlines = || files.iter().map(|(_, file)| &**file.outline);
    let any = |test: fn(&Granularity) -> bool| outlines().any(|it| test(&it.granularity));
    let mut common = Outline {
        encoding: outlines().filter_map(|it| it.encoding.clone()).min(),
        ..Outline::default()
    };
    if any(|it| matches!(it, Granularity::Summary(_))) {
        // Nothing says how far the summaries overlap, so the best one is all that is certain.
        let totals = files
            .iter()
            .map(|(record, it)| FileCoverage::of(record, it).totals());
        common.granularity = Granularity::Summary(totals.max().unwrap_or(Totals::default()));
        return common;
    }

    common.granularity = Granularity::Functions;
    if !any(|it| *it == Granularity::Functions) {
        common.granularity = Granularity::Lines;
        let mut lines: Vec<u32> = outlines()
            .flat_map(|it| &it.statements)
            .map(|it| it.line)
            .collect();
        lines.sort_unstable();
        lines.dedup();
        common.statements = (0..)
            .zip(lines)
            .map(|(probe, line)| whole_line(line, probe))
            .collect();
    }

    let mut functions: Vec<&Function> = outlines().flat_map(|it| &it.functions).collect();
    functions.sort_by_key(|it| (key(it), it.span.start, it.span.end, it.body_hash));
    functions.dedup_by_key(|function| key(function));
    functions.sort_by_key(|function| function.span.start);
    let first_probe = common.statements.len() as Probe;
    common.functions = (first_probe..)
        .zip(functions)
        .map(|(probe, function)| Function {
            probe,
            statement: None,
            ..function.clone()
        })
        .collect();
    common.probe_count = first_probe + common.functions.len() as Probe;
    common
}

/// For each probe of `fine`, the probes of the common outline that it proves reached.
pub fn translation(fine: &Outline, common: &Outline) -> BTreeMap<Probe, Vec<Probe>> {
    let lines: BTreeMap<_, _> = common
        .statements
        .iter()
        .map(|it| (it.line, it.probe))
        .collect();
    let functions: BTreeMap<_, _> = common
        .functions
        .iter()
        .map(|it| (key(it), it.probe))
        .collect();
    let by_line = fine
        .statements
        .iter()
        .map(|it| (it.probe, lines.get(&it.line)));
    let by_function = fine
        .functions
        .iter()
        .map(|it| (it.probe, functions.get(&key(it))));

    let mut table: BTreeMap<Probe, Vec<Probe>> = BTreeMap::new();
    for (probe, target) in by_line.chain(by_function) {
        table.entry(probe).or_default().extend(target);
    }
    table
}

fn key(function: &Function) -> (&str, u32) {
    (&function.name, function.namesakes_before)
}

fn whole_line(line: u32, probe: Probe) -> Statement {
    let start = Position { line, column: 0 };
    Statement {
        line,
        span: Span { start, end: start },
        function: None,
        probe,
    }
}
