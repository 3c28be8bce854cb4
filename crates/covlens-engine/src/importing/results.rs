//! Test and mutation results, which join a record and do not make one.

use std::collections::{BTreeSet, HashMap};

use covlens_formats::Report;
use covlens_model::{ContentHash, Group, Input, Outcome, Record, ReportedMutation, Test};

use super::Matched;
use crate::{Project, portable};

pub struct Findings {
    pub results: Vec<Test>,
    pub gaps: BTreeSet<String>,
    pub mutation: Vec<ReportedMutation>,
    /// The reports that lie in the project. No test depends on them.
    pub report_files: Vec<Input>,
    /// Whether they stand against what the record has for the same tests and files.
    pub replaces_earlier: bool,
}

impl Findings {
    pub fn add_to(self, record: &mut Record) {
        covlens_analysis::add_results(record, self.results, self.replaces_earlier);
        record.gaps.extend(self.gaps);
        record.gaps.sort();
        record.gaps.dedup();

        let mut earlier = std::mem::take(&mut record.reported_mutation);
        let versions = self.mutation.iter().map(|it| (&it.path, it.source));
        let versions = HashMap::<_, _>::from_iter(versions);
        // The mutants of two versions of a file cannot stand side by side.
        earlier.retain(|file| match versions.get(&file.path) {
            None => true,
            Some(_) if self.replaces_earlier => false,
            Some(source) => source.zip(file.source).is_none_or(|(new, old)| new == old),
        });
        record.reported_mutation =
            covlens_analysis::join_mutation(earlier.into_iter().chain(self.mutation));

        if let Some(inputs) = &mut record.inputs {
            inputs.splice(0..0, self.report_files);
            inputs.sort_by(|a, b| a.path.cmp(&b.path));
            inputs.dedup_by(|later, first| later.path == first.path);
        }
    }
}

pub fn gather(project: &Project, reports: &mut [Matched], suite: &str) -> Vec<Test> {
    let mut tests = Vec::new();
    for Matched { report, .. } in reports {
        let suite = suite_of(report, suite);
        let mut occurrences: HashMap<String, u32> = HashMap::new();
        for result in report.results.drain(..) {
            let id = portable::text(&project.root, &result.id);
            let earlier = occurrences.entry(id.clone()).or_default();
            tests.push(Test {
                occurrence: *earlier,
                outcome: result.outcome,
                duration_micros: result.duration_micros,
                message: result.message.map(|it| portable::text(&project.root, &it)),
                ..Test::begun(suite.clone(), id)
            });
            *earlier += 1;
        }
    }
    tests
}

/// Where names such as `1` mean something only within a report, each list of them is a suite.
fn suite_of(report: &Report, suite: &str) -> String {
    if !report.has_local_test_names {
        return suite.to_owned();
    }
    let hash = ContentHash::of_parts(report.results.iter().map(|it| it.id.as_bytes()));
    format!("{suite}#{:.8}", hash.to_string())
}

/// Where some tests have only hits and others only a result, their names have not met.
pub fn warning(record: &Record) -> Option<String> {
    let is_mere_result = |test: &&Test| {
        record.groups[test.group as usize].runtime == Group::REPORTED_RESULTS
            && test.outcome != Outcome::Skipped
    };
    let results = Vec::from_iter(record.tests.iter().filter(is_mere_result));
    let first = results.first()?;
    let with_hits = record.tests.iter().filter(|it| !it.hits.is_empty());
    let other = with_hits.min_by_key(|it| it.outcome)?;
    Some(format!(
        "test results that fit no single test with coverage: {}, such as `{}`; those with coverage \
         are named like `{}`",
        results.len(),
        first.id,
        other.id
    ))
}
