//! The reply of `/summary/{dist}/{version}`, which comes in one piece and in no order.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use covlens_model::cpan::{Entry, Grade, Guid, Version};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::fields::{self, Text, plain};

const MOST_ROWS: usize = 200_000;

#[derive(Default)]
pub struct Entries {
    /// Newest first.
    pub graded: Vec<Entry>,
    pub ungraded: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Row {
    guid: Text,
    grade: Option<Text>,
    /// The grade, in lists of the older shape.
    state: Text,
    date: Text,
    version: Text,
    perl: Text,
    osname: Text,
    osvers: Text,
    platform: Text,
    reporter: Text,
}

pub fn read(json: &str, version: &Version) -> Result<Entries> {
    const WHAT: &str = "a list of reports";
    // Counted first, since a row takes far more memory than its shortest text.
    let count = fields::parse::<Vec<IgnoredAny>>(json, WHAT)?.len();
    ensure!(count <= MOST_ROWS, "it lists more than {MOST_ROWS} reports");
    let rows: Vec<Row> = fields::parse(json, WHAT)?;

    let mut entries = Entries::default();
    let (mut guids, mut testers) = (HashSet::new(), HashMap::new());
    for row in &rows {
        let is_repeated = Guid::parse(&row.guid.0).is_some_and(|it| !guids.insert(it));
        if is_repeated || Version::parse(&row.version.0).is_some_and(|it| it != *version) {
            continue;
        }
        match row.entry(&mut testers) {
            Some(entry) => entries.graded.push(entry),
            None => entries.ungraded += 1,
        }
    }
    ensure!(
        rows.is_empty() || !entries.graded.is_empty(),
        "the reply has no graded report of this release"
    );
    entries.graded.sort_by(|a, b| b.date.cmp(&a.date));
    Ok(entries)
}

impl Row {
    /// `testers` gives each reporter a number.
    fn entry<'a>(&'a self, testers: &mut HashMap<&'a str, u32>) -> Option<Entry> {
        let Text(grade) = self.grade.as_ref().unwrap_or(&self.state);
        let is_meant = |it: &Grade| grade.trim().eq_ignore_ascii_case(it.name());
        let reporter = Some(self.reporter.0.as_str()).filter(|it| !it.is_empty());
        let next_number = testers.len() as u32;
        Some(Entry {
            guid: Guid::parse(&self.guid.0),
            grade: Grade::ALL.into_iter().find(is_meant)?,
            date: self.date.time(),
            perl: Version::of_interpreter(&self.perl.0),
            osname: plain(&self.osname.0).to_lowercase(),
            osvers: plain(&self.osvers.0),
            platform: plain(&self.platform.0),
            tester: reporter.map(|it| *testers.entry(it).or_insert(next_number)),
        })
    }
}
