//! Passes and failures by system and series of Perl, in which a cliff shows at a glance.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use covlens_analysis::cpan::Tally;
use covlens_model::cpan::{Entry, Grade};

const MOST_SYSTEMS: usize = 20;
const MOST_SERIES: usize = 50;

pub struct Matrix<'a> {
    /// 36 stands for Perl 5.36. Oldest first.
    pub series: Vec<u64>,
    /// The systems with the most reports first, each with a tally for each series.
    pub rows: Vec<(&'a str, Vec<Tally>)>,
    /// How many passes and failures have no cell.
    pub left_out: usize,
}

impl<'a> Matrix<'a> {
    pub fn of(entries: &'a [Entry]) -> Self {
        let judged = || entries.iter().filter(|it| it.grade != Grade::Na);
        let mut tallies = BTreeMap::<(&str, u64), Tally>::new();
        for entry in judged().filter(|it| !it.osname.is_empty()) {
            if let Some(perl) = &entry.perl {
                let place = (entry.osname.as_str(), perl.number(1));
                *tallies.entry(place).or_default() += Tally::of_grade(entry.grade);
            }
        }
        let mut series = busiest(&tallies, |(_, series)| series, MOST_SERIES);
        series.sort_unstable();
        let systems = busiest(&tallies, |(system, _)| system, MOST_SYSTEMS);
        let rows = Vec::from_iter(systems.into_iter().map(|system| {
            let tally = |&series: &u64| tallies.get(&(system, series)).copied().unwrap_or_default();
            (system, Vec::from_iter(series.iter().map(tally)))
        }));
        let shown: Tally = rows.iter().flat_map(|(_, row)| row).copied().sum();
        Self {
            series,
            rows,
            left_out: judged().count() - shown.total(),
        }
    }
}

fn busiest<Place: Copy, Key: Ord>(
    tallies: &BTreeMap<Place, Tally>,
    key_of: impl Fn(Place) -> Key,
    most: usize,
) -> Vec<Key> {
    let mut totals = BTreeMap::<Key, usize>::new();
    for (&place, tally) in tallies {
        *totals.entry(key_of(place)).or_default() += tally.total();
    }
    let mut totals = Vec::from_iter(totals);
    totals.sort_by_key(|(_, total)| Reverse(*total));
    totals.into_iter().take(most).map(|(key, _)| key).collect()
}
