//! What is written gives the same figures when it is read again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use covlens_analysis::{FileCoverage, LineState};
use covlens_formats::{Subject, WrittenFormat};
use covlens_model::{
    Branch, Code, Counts, Hits, Outcome, PackedOutline, Platform, Position, ProjectPath, Ratio,
    Record, Sketch, SketchedFunction, Span, Stretch, Test, Totals, Way,
};
use fastrand::Rng;

const SEEDS: u64 = 200;
const LAST_LINE: u32 = 12;
/// Sorted.
const PATHS: [&str; 4] = ["a <&\"'>.go", "b/c,d:1.go", "b/é.go", "z.go"];
const NAMES: [&str; 11] = [
    "f",
    "f ",
    "f#2",
    "",
    "3,f",
    "3;f",
    "g<a, b>",
    "<init>",
    "a\nend_of_record",
    "\u{1}]]>",
    "\\u{1}]]>",
];

fn several<T: Ord>(rng: &mut Rng, least: usize, mut make: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    let count = rng.usize(least..10);
    Vec::from_iter(BTreeSet::from_iter((0..count).map(|_| make(rng))))
}

fn line(rng: &mut Rng) -> u32 {
    rng.u32(1..=LAST_LINE)
}

fn span(rng: &mut Rng) -> Span {
    let start = Position {
        line: line(rng),
        column: rng.u32(0..3),
    };
    let end = Position {
        line: start.line + rng.u32(0..3),
        column: rng.u32(3..9),
    };
    Span { start, end }
}

fn stretch(rng: &mut Rng) -> Stretch {
    let span = span(rng);
    Stretch {
        span,
        statement_count: rng.u32(1..4),
        lines: Vec::from_iter(span.start.line..=span.end.line),
    }
}

fn sketch(rng: &mut Rng) -> Sketch {
    let branch = |rng: &mut Rng| Branch {
        line: line(rng),
        decision: rng.u32(0..2),
        way: match rng.u8(0..3) {
            0 => Way::Counted(rng.u32(0..2)),
            1 => Way::Numbered(rng.u32(0..2)),
            _ => Way::Named("a, b".into()),
        },
    };
    let function = |rng: &mut Rng| SketchedFunction {
        line: rng.u32(1..4),
        name: NAMES[rng.usize(..NAMES.len())].to_owned(),
        end_line: rng.bool().then_some(LAST_LINE),
    };
    Sketch {
        code: match rng.u8(0..3) {
            0 => Code::Lines(several(rng, 1, line)),
            1 => Code::Statements(several(rng, 1, span)),
            _ => Code::Stretches(several(rng, 1, stretch)),
        },
        branches: rng.bool().then(|| several(rng, 0, branch)),
        functions: rng.bool().then(|| several(rng, 0, function)),
        ..Sketch::default()
    }
}

fn record_of<'a>(sketches: impl IntoIterator<Item = (&'a str, Sketch)>) -> Record {
    let mut record = Record::default();
    for (path, sketch) in sketches {
        let path = ProjectPath::try_from(path.to_owned()).unwrap();
        record.push_file(path, None, PackedOutline::of_sketch(&sketch).into());
    }
    record
}

/// Its one platform lacks some of the code, but has a line of each file.
fn record(seed: u64) -> Record {
    let rng = &mut Rng::with_seed(seed);
    let mut record = record_of(PATHS.map(|path| (path, sketch(rng))));
    let slots = 0..record.slot_count();
    record.reached = slots.clone().filter(|_| rng.bool()).collect();
    record.counts = rng.bool().then(|| {
        let mut counts = Counts::default();
        for slot in &record.reached {
            counts.add(slot, rng.u64(1..1 << 40));
        }
        counts
    });
    let first_slots = record.files.iter().map(|file| file.first_slot);
    let known: Hits = slots.filter(|_| rng.bool()).chain(first_slots).collect();
    record.platforms.push(Platform {
        label: "ios".to_owned(),
        reached: &record.reached & &known,
        known,
        summaries: BTreeMap::new(),
    });
    record
}

fn whole(record: &Record) -> Vec<FileCoverage<'_>> {
    let files = record.files.iter();
    files.map(|file| FileCoverage::of(record, file)).collect()
}

fn on_platform(record: &Record) -> Vec<FileCoverage<'_>> {
    let on = |file| FileCoverage::on(&record.platforms[0], file);
    record.files.iter().filter_map(on).collect()
}

/// With the warnings.
fn written(format: WrittenFormat, files: &[FileCoverage], tests: &[Test]) -> (String, Vec<String>) {
    let subject = Subject {
        files: &Vec::from_iter(files),
        tests,
        unix_time: 0,
        root: Path::new("/project"),
        source_of: &|_| Ok(None),
        go_path_of: &|file| file.path.to_string(),
    };
    let mut bytes = Vec::new();
    let warnings = covlens_formats::write(format, &subject, &mut bytes).unwrap();
    (String::from_utf8(bytes).unwrap(), warnings)
}

fn read_again(format: WrittenFormat, files: &[FileCoverage]) -> Record {
    let (text, warnings) = written(format, files, &[]);
    assert_eq!(warnings, [""; 0]);
    let report = covlens_formats::read(text.as_bytes(), None).unwrap();
    let mut record = Record::default();
    let mut counts = Counts::default();
    for (path, parts) in &report.files {
        assert_eq!(parts.len(), 1);
        for (slot, count) in (record.slot_count()..).zip(parts[0].counts()) {
            counts.add(slot, count);
            record.reached.extend((count > 0).then_some(slot));
        }
        let path = ProjectPath::try_from(path.path.clone()).unwrap();
        record.push_file(path, None, parts[0].outline.clone());
    }
    record.counts = Some(counts);
    record
}

/// Compares each file of random records, whole and on a platform, with what is read again.
fn for_each_trip(format: WrittenFormat, compare: impl Fn(&FileCoverage, &FileCoverage, u64)) {
    for seed in 0..SEEDS {
        let record = record(seed);
        for files in [whole(&record), on_platform(&record)] {
            let again = read_again(format, &files);
            assert_eq!(again.files.len(), PATHS.len(), "seed {seed}");
            for (before, after) in files.iter().zip(whole(&again)) {
                assert_eq!(before.file.path, after.file.path, "seed {seed}");
                assert_eq!(line_counts(before), line_counts(&after), "seed {seed}");
                compare(before, &after, seed);
            }
        }
    }
}

fn line_counts(file: &FileCoverage) -> Vec<(u32, u64)> {
    let lines = file.lines().into_iter().map(|line| {
        let is_reached = line.state != LineState::Missed;
        (line.number, line.count.unwrap_or(is_reached.into()))
    });
    lines.collect()
}

fn have_the_same_figures(before: &FileCoverage, after: &FileCoverage, seed: u64) {
    let figures = |it: Totals| [it.lines, it.branches, it.functions].map(Option::unwrap_or_default);
    assert_eq!(
        figures(before.totals()),
        figures(after.totals()),
        "seed {seed}"
    );
}

#[test]
fn lcov_keeps_lines_branches_and_functions() {
    for_each_trip(WrittenFormat::Lcov, have_the_same_figures);
}

#[test]
fn cobertura_keeps_lines_branches_and_functions() {
    for_each_trip(WrittenFormat::Cobertura, have_the_same_figures);
}

fn known_stretches(file: &FileCoverage) -> Option<Vec<Stretch>> {
    let Code::Stretches(stretches) = file.file.outline.sketch()?.code else {
        return None;
    };
    let known = (0..).zip(stretches).filter(|it| file.is_known(it.0));
    Some(known.map(|it| it.1).collect())
}

#[test]
fn a_go_profile_keeps_lines_and_statements() {
    for_each_trip(WrittenFormat::Go, |before, after, seed| {
        let totals = before.totals();
        let statements = totals.statements.or(totals.lines);
        assert_eq!(statements, after.totals().statements, "seed {seed}");
        let blocks = known_stretches(after).unwrap();
        match known_stretches(before) {
            Some(stretches) => assert_eq!(stretches, blocks, "seed {seed}"),
            None => assert!(
                blocks.is_sorted_by(|a, b| a.span.end <= b.span.start),
                "seed {seed}"
            ),
        }
    });
}

#[test]
fn lcovs_own_sums_are_ours() {
    for seed in 0..SEEDS {
        let record = record(seed);
        let (text, _) = written(WrittenFormat::Lcov, &whole(&record), &[]);
        let sum = |tag: String| {
            let numbers = text.lines().filter_map(|line| line.strip_prefix(&tag));
            numbers.map(|it| it.parse::<u64>().unwrap()).sum()
        };
        let stated = ["L", "BR", "FN"].map(|measure| Ratio {
            covered: sum(format!("{measure}H:")),
            total: sum(format!("{measure}F:")),
        });
        let totals = covlens_analysis::totals(&record);
        let ours = [totals.lines, totals.branches, totals.functions];
        assert_eq!(stated, ours.map(Option::unwrap_or_default), "seed {seed}");
    }
}

#[test]
fn lcov_has_functions_and_branches_only_on_its_lines_as_version_2_demands() {
    for seed in 0..SEEDS {
        let (text, _) = written(WrittenFormat::Lcov, &whole(&record(seed)), &[]);
        for section in text.split("\nSF:") {
            let lines_of = |tag| {
                let fields = section.lines().filter_map(|it| it.strip_prefix(tag));
                BTreeSet::from_iter(fields.map(|it| it.split(',').next()))
            };
            assert!(lines_of("FN:").is_subset(&lines_of("DA:")), "seed {seed}");
            assert!(lines_of("BRDA:").is_subset(&lines_of("DA:")), "seed {seed}");
        }
    }
}

#[test]
fn a_summary_is_left_out_with_a_warning() {
    use WrittenFormat::{Cobertura, Go, Istanbul, Lcov, Sonarqube};

    let totals = Totals {
        lines: Some(Ratio::count([true, false])),
        ..Totals::default()
    };
    let summary = Sketch {
        code: Code::Summary(totals),
        ..Sketch::default()
    };
    let of_summary = record_of([("brief.go", summary)]);
    let mut of_platform = record_of([("brief.go", sketch(&mut Rng::with_seed(0)))]);
    of_platform.platforms.push(Platform {
        label: "ios".to_owned(),
        known: Hits::new(),
        reached: Hits::new(),
        summaries: [(of_platform.files[0].path.clone(), totals)].into(),
    });

    for format in [Lcov, Cobertura, Go, Istanbul, Sonarqube] {
        for files in [whole(&of_summary), on_platform(&of_platform)] {
            let (text, warnings) = written(format, &files, &[]);
            assert!(!text.contains("brief"), "{text}");
            let warning = "left out files of which only a summary is known: brief.go";
            assert_eq!(warnings, [warning]);
        }
    }
}

#[test]
fn functions_without_lines_get_no_invented_lines() {
    let function = SketchedFunction {
        line: 3,
        name: "f".to_owned(),
        end_line: None,
    };
    let sketch = Sketch {
        functions: Some(vec![function]),
        ..Sketch::default()
    };
    let record = record_of([("a.swift", sketch)]);
    let again = read_again(WrittenFormat::Lcov, &whole(&record));
    have_the_same_figures(&whole(&record)[0], &whole(&again)[0], 0);

    let (text, warnings) = written(WrittenFormat::Cobertura, &whole(&record), &[]);
    assert!(!text.contains("<line "), "{text}");
    assert!(warnings[0].ends_with("but no lines: a.swift"));
}

#[test]
fn a_test_with_no_known_outcome_is_left_out_with_a_warning() {
    let tests = [("sure", Outcome::Passed), ("unsure", Outcome::Unknown)];
    let tests = tests.map(|(id, outcome)| Test {
        outcome,
        ..Test::begun(String::new(), id.to_owned())
    });
    let (text, warnings) = written(WrittenFormat::Junit, &[], &tests);
    assert!(text.contains("<testsuites tests=\"1\""), "{text}");
    assert!(!text.contains("unsure"), "{text}");
    assert_eq!(
        warnings,
        ["left out tests whose outcome is unknown: unsure"]
    );
}
