use std::sync::Arc;

use covlens_analysis::{merge, reach, totals};
use covlens_model::{
    ContentHash, Function, FunctionForm, Granularity, Outline, PackedOutline, Position, Ratio,
    Record, Span, Statement, Test, Totals,
};

/// A function on line 1 with a statement on each of `lines`. Probe 0 is the function's.
fn outline(granularity: Granularity, lines: &[u32]) -> Outline {
    let start = Position { line: 1, column: 0 };
    let span = Span { start, end: start };
    let function = Function {
        name: "f".to_owned(),
        namesakes_before: 0,
        form: FunctionForm::Block,
        body_hash: ContentHash::of(b""),
        line: 1,
        span,
        statement: None,
        forks: 0,
        probe: 0,
    };
    let statements = (1..).zip(lines).map(|(probe, &line)| Statement {
        line,
        span,
        function: Some(0),
        probe,
    });
    Outline {
        granularity,
        probe_count: 1 + lines.len() as u32,
        functions: vec![function],
        statements: statements.collect(),
        ..Outline::default()
    }
}

fn record(files: &[(&str, Outline)], test: &str, slots: &[u32]) -> Record {
    let mut record = Record::default();
    for (path, outline) in files {
        let path = path.to_string().try_into().unwrap();
        record.push_file(
            path,
            Some(ContentHash::of(b"")),
            Arc::new(PackedOutline::new(outline)),
        );
    }
    let hits = slots.iter().collect();
    record.tests.push(Test {
        hits,
        ..Test::begun("suite".to_owned(), test.to_owned())
    });
    record.gather_reached();
    record
}

fn ratio(covered: u64, total: u64) -> Option<Ratio> {
    Some(Ratio { covered, total })
}

#[test]
fn different_outlines_of_a_file_fall_back_to_lines() {
    let fine = record(
        &[("a", outline(Granularity::Probes, &[2, 2, 3]))],
        "one",
        &[0, 2],
    );
    let coarse = record(
        &[("a", outline(Granularity::Lines, &[3, 4, 5]))],
        "two",
        &[2],
    );
    let merged = merge(vec![fine, coarse]).unwrap();
    let expected = Totals {
        lines: ratio(2, 4),
        branches: ratio(0, 0),
        functions: ratio(1, 1),
        ..Totals::default()
    };
    assert_eq!(totals(&merged), expected);
    assert_eq!(
        reach(&merged, &merged.files[0], 2).unwrap().tests[0].id,
        "one"
    );
    assert_eq!(
        reach(&merged, &merged.files[0], 4).unwrap().tests[0].id,
        "two"
    );
}

#[test]
fn functions_and_summaries_invent_no_lines() {
    let fine = || {
        record(
            &[("a", outline(Granularity::Probes, &[2, 3]))],
            "one",
            &[0, 1],
        )
    };
    let functions = record(&[("a", outline(Granularity::Functions, &[]))], "two", &[]);
    let expected = Totals {
        functions: ratio(1, 1),
        ..Totals::default()
    };
    assert_eq!(totals(&merge(vec![fine(), functions]).unwrap()), expected);

    let figures = Totals {
        lines: ratio(2, 2),
        ..Totals::default()
    };
    let summary = Outline {
        granularity: Granularity::Summary(figures),
        ..Outline::default()
    };
    let merged = merge(vec![fine(), record(&[("a", summary)], "two", &[])]).unwrap();
    assert_eq!(totals(&merged), figures);
    assert!(reach(&merged, &merged.files[0], 2).is_none());
}

#[test]
fn the_order_of_records_never_matters() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut records = Vec::new();
        for _ in 0..3 {
            let mut files = vec![("a", outline(Granularity::Probes, &[2, 3]))];
            files.push(("b", outline(Granularity::Probes, &[2, random.u32(2..4)])));
            files.push(("c", outline(Granularity::Lines, &[2, 3])));
            files.remove(random.usize(..3));
            let slots: Vec<u32> = (0..6).filter(|_| random.bool()).collect();
            records.push(record(&files, ["one", "two"][random.usize(..2)], &slots));
        }
        let first = merge(records.clone());
        random.shuffle(&mut records);
        assert_eq!(merge(records), first, "seed {seed}");
    }
}
