//! Numbers as people read them.

use crate::{Line, LineState, TestTally};
use covlens_model::{Ratio, Totals};

pub fn measures(totals: &Totals) -> [(&'static str, Option<Ratio>); 6] {
    [
        ("Lines", totals.lines),
        ("Statements", totals.statements),
        ("Branches", totals.branches),
        ("Conditions", totals.conditions),
        ("Functions", totals.functions),
        ("Paths", totals.paths),
    ]
}

/// How many of the `measures` a table shows. Paths come last, and most records lack them.
pub fn measure_count(has_paths: bool) -> usize {
    measures(&Totals::default()).len() - usize::from(!has_paths)
}

/// Rounded down, so that 100% means all.
pub fn percent(ratio: Option<Ratio>) -> String {
    match ratio {
        Some(Ratio { covered, total }) if total > 0 => {
            let tenths = u128::from(covered) * 1000 / u128::from(total);
            format!("{}.{}%", tenths / 10, tenths % 10)
        }
        _ => "-".to_owned(),
    }
}

pub fn fraction(ratio: Option<Ratio>) -> String {
    ratio.map_or("-".to_owned(), |it| format!("{}/{}", it.covered, it.total))
}

/// Such as `75.0% (3/4)`.
pub fn share(ratio: Option<Ratio>) -> String {
    match ratio {
        Some(it) if it.total > 0 => format!("{} ({})", percent(ratio), fraction(ratio)),
        _ => "-".to_owned(),
    }
}

pub fn range(first: u32, last: u32) -> String {
    match first == last {
        true => first.to_string(),
        false => format!("{first}-{last}"),
    }
}

/// Such as `3, 7-12`. A range runs over lines that hold no statement.
pub fn ranges(lines: &[Line], state: LineState) -> String {
    let runs = lines.chunk_by(|a, b| a.state == b.state);
    let ranges = runs
        .filter(|run| run[0].state == state)
        .map(|run| range(run[0].number, run[run.len() - 1].number));
    ranges.collect::<Vec<_>>().join(", ")
}

/// The same for ascending numbers, where a range has no gap.
pub fn number_ranges(numbers: &[u32]) -> String {
    let runs = numbers.chunk_by(|a, b| b - a == 1);
    Vec::from_iter(runs.map(|run| range(run[0], run[run.len() - 1]))).join(", ")
}

pub fn tests(tally: TestTally) -> String {
    let TestTally {
        total,
        passed,
        failed,
        skipped,
    } = tally;
    let parts = [
        (passed, "passed"),
        (failed, "failed"),
        (skipped, "skipped"),
        (total - passed - failed - skipped, "with no result"),
    ];
    let parts = parts.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> = parts
        .map(|(count, word)| format!("{count} {word}"))
        .collect();
    match total {
        0 => "no tests".to_owned(),
        _ => format!("{} ({})", counted(total, "test"), parts.join(", ")),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
