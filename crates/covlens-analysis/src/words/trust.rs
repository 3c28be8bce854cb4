//! What a record itself tells of how far it can be trusted.

use covlens_model::Record;

use super::text::first_few;

const GAPS_SHOWN: usize = 3;

pub fn gaps(record: &Record) -> Vec<String> {
    let gaps = first_few(record.gaps.iter().cloned(), GAPS_SHOWN).into_iter();
    gaps.map(|gap| format!("the record is incomplete: {gap}"))
        .collect()
}

pub fn owed_count(record: &Record) -> usize {
    record.tests.iter().filter(|it| it.owed.is_some()).count()
}

pub fn owed(record: &Record) -> Option<String> {
    match owed_count(record) {
        0 => None,
        1 => Some("1 test has not run since a change that affects it".to_owned()),
        count => Some(format!(
            "{count} tests have not run since a change that affects them"
        )),
    }
}
