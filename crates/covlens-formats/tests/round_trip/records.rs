//! Seeded records with awkward paths and names.

use std::collections::{BTreeMap, BTreeSet};

use covlens_model::{
    Branch, Code, Counts, Hits, PackedOutline, Platform, Position, ProjectPath, Record, Sketch,
    SketchedFunction, Span, Stretch, Way,
};
use fastrand::Rng;

pub const SEEDS: u64 = 200;
const LAST_LINE: u32 = 12;
/// Sorted.
pub const PATHS: [&str; 4] = ["a <&\"'>.go", "b/c,d:1.go", "b/é.go", "z.go"];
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

pub fn sketch(rng: &mut Rng) -> Sketch {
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

pub fn record_of<'a>(sketches: impl IntoIterator<Item = (&'a str, Sketch)>) -> Record {
    let mut record = Record::default();
    for (path, sketch) in sketches {
        let path = ProjectPath::try_from(path.to_owned()).unwrap();
        record.push_file(path, None, PackedOutline::of_sketch(&sketch).into());
    }
    record
}

/// Its one platform lacks some of the code, but has a line of each file.
pub fn record(seed: u64) -> Record {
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
