//! Which tests reached a line.

use std::collections::BTreeMap;

use covlens_model::{FileRecord, FunctionForm, Hits, Outline, Probe, Record, Test};

use crate::function_lines;

pub struct Reach<'a> {
    pub tests: Vec<&'a Test>,
    /// Whether it also ran outside any test.
    pub outside: bool,
}

/// `None` if no statement stands on the line. Needs a record with each test's hits.
pub fn reach<'a>(record: &'a Record, file: &FileRecord, line: u32) -> Option<Reach<'a>> {
    let probes = probes_on(file, line);
    if probes.is_empty() {
        return None;
    }
    let slots: Hits = probes.iter().map(|probe| file.first_slot + probe).collect();

    let tests = record.tests.iter();
    Some(Reach {
        tests: tests
            .filter(|test| !test.hits.is_disjoint(&slots))
            .collect(),
        outside: !record.outside.is_disjoint(&slots),
    })
}

/// Where only functions are known, the innermost one stands for its lines.
fn probes_on(file: &FileRecord, line: u32) -> Vec<Probe> {
    if file.outline.has_only_functions() {
        let functions = file.outline.functions.iter();
        let around = functions.filter(|it| it.span.touches_line(line));
        return Vec::from_iter(around.max_by_key(|it| it.span.start).map(|it| it.probe));
    }
    let statements = statements_on(&file.outline, line);
    let probes = probes_of_statements(file).filter(|(it, _)| statements.contains(it));
    probes.map(|(_, probe)| probe).collect()
}

/// For each function of the outline, the slots that show a test to have reached it.
pub fn function_slots(file: &FileRecord) -> Vec<Hits> {
    // A report may name the tests for lines alone.
    let by_line = match file.outline.is_sketch() {
        true => probes_by_line(file),
        false => BTreeMap::new(),
    };
    let functions = file.outline.functions.iter().zip(function_lines(file));
    let slots = functions.map(|(function, lines)| {
        let within = by_line.range(*lines.start()..);
        let within = within.take_while(|(line, _)| lines.contains(line));
        let probes = within.flat_map(|(_, it)| it).chain([&function.probe]);
        probes.map(|it| file.first_slot + it).collect()
    });
    slots.collect()
}

/// For each line on which a statement starts, the probes that show a test to have reached it.
pub fn probes_by_line(file: &FileRecord) -> BTreeMap<u32, Vec<Probe>> {
    let mut by_line: BTreeMap<u32, Vec<Probe>> = BTreeMap::new();
    for (statement, probe) in probes_of_statements(file) {
        let line = file.outline.statements[statement as usize].line;
        by_line.entry(line).or_default().push(probe);
    }
    by_line
}

/// Each with the index of its statement.
fn probes_of_statements(file: &FileRecord) -> impl Iterator<Item = (u32, Probe)> {
    let outline = &*file.outline;
    let own = (0..).zip(outline.statements.iter().map(|it| it.probe));
    let inline_functions = (outline.functions.iter())
        .filter(|it| it.form == FunctionForm::Expression)
        .filter_map(|it| Some((it.statement?, it.probe)));
    // A test that resumes a generator may take a loop's decision without having reached the loop.
    // A report may name the tests for lines alone.
    let arms = (outline.decisions.iter())
        .filter(|_| !file.outline.is_sketch())
        .filter_map(|it| Some((it.statement?, &it.arms)))
        .flat_map(|(statement, arms)| arms.iter().map(move |it| (statement, it.probe)));
    own.chain(inline_functions).chain(arms)
}

/// The statements that start on the line, or else the innermost one that runs over it.
fn statements_on(outline: &Outline, line: u32) -> Vec<u32> {
    let numbered = || (0..).zip(&outline.statements);
    let starting = numbered().filter(|(_, statement)| statement.line == line);
    let starting: Vec<u32> = starting.map(|(index, _)| index).collect();
    if !starting.is_empty() {
        return starting;
    }
    let passing = numbered().filter(|(_, statement)| statement.span.touches_line(line));
    let innermost = passing.max_by_key(|(_, statement)| statement.span.start);
    Vec::from_iter(innermost.map(|(index, _)| index))
}
