//! Which tests reached a line.

use covlens_model::{FileRecord, FunctionForm, Hits, Outline, Record, Test};

pub struct Reach<'a> {
    pub tests: Vec<&'a Test>,
    /// Whether it also ran outside any test.
    pub outside: bool,
}

/// `None` if no statement stands on the line. Needs a record with each test's hits.
pub fn reach<'a>(record: &'a Record, file: &FileRecord, line: u32) -> Option<Reach<'a>> {
    let outline = &*file.outline;
    let statements = statements_on(outline, line);
    if statements.is_empty() {
        return None;
    }
    let own = statements
        .iter()
        .map(|&it| outline.statements[it as usize].probe);
    let inline_functions = outline.functions.iter().filter(|function| {
        function.form == FunctionForm::Expression
            && function
                .statement
                .is_some_and(|it| statements.contains(&it))
    });
    // A test that resumes a generator may take a loop's decision without having reached the loop.
    // A report may name the tests for lines alone.
    let decisions = outline
        .decisions
        .iter()
        .filter(|_| !file.outline.is_sketch());
    let decisions = decisions.filter(|decision| {
        decision
            .statement
            .is_some_and(|it| statements.contains(&it))
    });
    let arms = decisions
        .flat_map(|decision| &decision.arms)
        .map(|arm| arm.probe);
    let probes = own
        .chain(arms)
        .chain(inline_functions.map(|function| function.probe));
    let slots: Hits = probes.map(|probe| file.first_slot + probe).collect();

    let tests = record.tests.iter();
    Some(Reach {
        tests: tests
            .filter(|test| !test.hits.is_disjoint(&slots))
            .collect(),
        outside: !record.outside.is_disjoint(&slots),
    })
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
