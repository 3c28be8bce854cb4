//! Lists the tests to run, and changes nothing.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail, ensure};
use covlens_analysis::select::{Declared, Rank};
use covlens_model::{Group, ProjectPath, Record, Suite, Test};
use covlens_store::{Sources, TestHits};

use super::edits::Edits;
use super::neighbours::warn_of_edits_outside;
use super::{AffectedOptions, suites_without_tests};
use crate::impact::{Impact, runtime_of, since_base_alone};
use crate::nearest_tests::NearestTests;
use crate::snapshot::Snapshot;
use crate::{Project, portable};

const NO_RECORD: &str = "nothing is recorded yet";

pub struct Affected {
    /// Empty if there is none.
    pub record: Record,
    /// Why everything must run, if it must.
    pub all: Option<String>,
    /// The likeliest and quickest to fail first.
    pub tests: Vec<AffectedTest>,
    /// The names of the suites that must run whole, since their runners name no tests.
    pub whole_suites: Vec<String>,
    pub changed_sources: BTreeSet<ProjectPath>,
    pub(crate) edits: Edits,
}

pub struct AffectedTest {
    pub id: String,
    pub suite: String,
    pub reason: String,
    /// `None` for a test that has never run.
    pub duration_micros: Option<u64>,
    home: Option<ProjectPath>,
    runtime: String,
    rank: Rank,
}

pub fn affected(project: &Project, options: &AffectedOptions) -> Result<Affected> {
    let Some(mut record) = project.current_record_if_any(TestHits::Load)? else {
        let mut edits = Edits::default();
        edits.since_base =
            since_base_alone(&project.root, options.base.as_deref(), &mut edits.texts)?;
        return Ok(Affected {
            edits,
            record: Record {
                gaps: [NO_RECORD.to_owned()].into(),
                ..Record::default()
            },
            all: Some(NO_RECORD.to_owned()),
            tests: Vec::new(),
            whole_suites: Vec::new(),
            changed_sources: BTreeSet::new(),
        });
    };
    options.check_against(&record)?;
    warn_of_edits_outside(project, &record, options.base.as_deref());
    for test in &mut record.tests {
        test.id = portable::local_test_id(&project.root, &test.id);
    }
    let mut texts = Sources::new();
    let present = Snapshot::of_work_tree(project, &record, &mut texts)?;
    let impact = Impact::of(
        project,
        &record,
        &present,
        &mut texts,
        options.base.as_deref(),
    )?;

    let mut tests = recorded_tests(&record, &impact);
    let nearest = NearestTests::in_record(&record);
    let new_tests = impact.selection.new_tests.iter();
    tests.extend(new_tests.map(|it| new_test(project, &nearest, it)));
    tests.retain(|test| options.includes(&test.suite));
    tests.sort_by_key(|test| (test.rank, test.duration_micros));
    let mut seen = HashSet::new();
    tests.retain(|test| seen.insert((test.suite.clone(), test.id.clone())));

    let whole_suites = suites_without_tests(&record, &impact).into_iter();
    let whole_suites = whole_suites.filter(|it| options.includes(&it.name));
    let sources = impact.differences.iter().filter(|it| it.is_source());
    Ok(Affected {
        all: impact.selection.all.as_ref().map(|it| it.text.to_string()),
        tests,
        whole_suites: whole_suites.map(|it| it.name.clone()).collect(),
        changed_sources: sources.map(|it| it.path.clone()).collect(),
        edits: Edits {
            since_record: impact.differences,
            since_base: impact.since_base,
            texts,
        },
        record,
    })
}

fn recorded_tests(record: &Record, impact: &Impact) -> Vec<AffectedTest> {
    let tests = record.tests.iter().zip(&impact.selection.reasons);
    let selected = tests.filter_map(|(test, reason)| {
        let reason = reason.as_ref().filter(|it| it.rank != Rank::Gone)?;
        Some(AffectedTest {
            id: test.id.clone(),
            suite: test.suite.clone(),
            reason: reason.text.to_string(),
            duration_micros: Some(test.duration_micros),
            home: test.home.clone(),
            runtime: runtime_of(record, test).to_owned(),
            rank: reason.rank,
        })
    });
    selected.collect()
}

fn new_test(project: &Project, nearest: &NearestTests, declared: &Declared) -> AffectedTest {
    let (id, suite) = nearest.name(&project.root, declared);
    AffectedTest {
        id,
        suite,
        reason: "is new".to_owned(),
        duration_micros: None,
        home: Some(declared.path.clone()),
        runtime: declared.language.to_owned(),
        rank: Rank::Edited,
    }
}

impl Affected {
    /// Words that make the runner run at least these tests, from their suite's folder.
    pub fn arguments(&self) -> Result<Vec<String>> {
        let record = &self.record;
        if let Some(cause) = &self.all
            && (record.tests.is_empty() || !record.is_complete())
        {
            bail!("cannot name the tests to run, since {cause}; run them all");
        }
        if let Some(suite) = self.whole_suites.first() {
            bail!(
                "cannot name the tests of the suite `{suite}`; run it whole, or pick another with `--suite`"
            );
        }
        let Some(first) = self.tests.first() else {
            return Ok(Vec::new());
        };
        let suites: BTreeSet<_> = self.tests.iter().map(|it| &it.suite).collect();
        ensure!(
            suites.len() == 1,
            "the tests are in several suites, {suites:?}; pick one with `--suite`"
        );
        // No report says how its runner is told which tests to run.
        if [Group::REPORTED_COVERAGE, Group::REPORTED_RESULTS].contains(&&*first.runtime) {
            return Ok(self.tests.iter().map(|it| it.id.clone()).collect());
        }
        ensure!(
            self.tests.iter().all(|it| it.runtime == first.runtime),
            "the suite `{}` has tests in several languages; use `--run`",
            first.suite
        );

        let selected = self.tests.iter().map(|it| Test {
            home: it.home.clone(),
            ..Test::begun(it.suite.clone(), it.id.clone())
        });
        let selected: Vec<Test> = selected.collect();
        let ids: HashSet<&str> = selected.iter().map(|it| &*it.id).collect();
        let left_out = record.tests.iter();
        let left_out = left_out.filter(|it| it.suite == first.suite && !ids.contains(&*it.id));
        Ok(covlens_runner::arguments(
            &first.runtime,
            record.suite(&first.suite).unwrap_or(&Suite::default()),
            &selected.iter().collect::<Vec<_>>(),
            &left_out.collect::<Vec<_>>(),
        ))
    }
}
