//! Adds a run to the record before it, which may be of other versions of the files.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use covlens_analysis::select::{Declared, Legacy, Rank, Reason};
use covlens_model::{Group, ProjectPath, Record, Suite, Test};
use covlens_store::Sources;

use crate::Project;
use crate::carrying::carried;
use crate::impact::{self, Impact};
use crate::nearest_tests::NearestTests;
use crate::parsing::parsing;
use crate::snapshot::Snapshot;

/// What is known about a run besides its record.
#[derive(Default)]
pub struct Addition {
    /// For a command with no `--suite`: its tests replace their namesakes in any suite of its folder.
    pub joins_known_suites: bool,
    /// The commands that ran to their end without a failure.
    pub passed: Vec<Suite>,
    /// Every command that might run a new test was among those that ran.
    pub is_exhaustive: bool,
    /// It left out only what it was not affected by.
    pub is_selective: bool,
}

pub fn appended(
    project: &Project,
    mut old: Record,
    mut new: Record,
    texts: &mut Sources,
    mut addition: Addition,
) -> Result<Record> {
    if addition.joins_known_suites {
        join_known_suites(&mut new, &old, &mut addition.passed);
    }
    let mut present = Snapshot::of(&new);
    present.fill_in(&project.root, &old, texts);
    let mut impact = Impact::of(project, &old, &present, texts, None)?;
    keep_unseen(&old, &mut new, &impact.selection.new_tests, &addition);
    let tests = old.tests.iter().zip(&impact.selection.reasons);
    let affected: Vec<&Test> = tests.filter(|it| it.1.is_some()).map(|it| it.0).collect();
    let legacy = Legacy::of(&old, &affected);
    note_debts(&mut old, &impact.selection.reasons);
    if addition.is_selective {
        owe_gaps(&old, &mut new);
    }

    if old.scopes == new.scopes {
        drop_former_sources(&old, &new, &mut impact);
    }
    let old = carried(project, old, &impact.differences, texts)?;
    let fresh_count = new.tests.len();
    let mut record = covlens_analysis::append(old, new, &addition.passed);
    let mut heirs = parsing(|| legacy.heirs(&impact::subject(&record, texts)))?;
    // The tests that have just run come last.
    heirs.truncate(record.tests.len().saturating_sub(fresh_count));
    note_debts(&mut record, &heirs);
    Ok(record)
}

/// Once the record has moved on, nothing else would show that these tests are still to be run.
fn note_debts(record: &mut Record, reasons: &[Option<Reason>]) {
    let mut reasons = reasons.iter();
    let groups = &record.groups;
    record.tests.retain_mut(|test| match reasons.next() {
        Some(Some(reason)) => {
            if !test.outcome.is_bad() {
                test.owed = Some(reason.text.to_string());
            }
            // Nothing can run a test of which only a result was imported.
            let is_mere_result = groups[test.group as usize].runtime == Group::REPORTED_RESULTS;
            reason.rank != Rank::Gone && !is_mere_result
        }
        _ => true,
    });
}

/// A selective run that was cut short casts doubt only on its own tests.
fn owe_gaps(old: &Record, new: &mut Record) {
    if !new.is_complete() {
        for test in new.tests.iter_mut().filter(|it| !it.outcome.is_bad()) {
            test.owed = Some("was in a run that was cut short".to_owned());
        }
        new.owes_its_gaps = old.is_complete() || old.owes_its_gaps;
    }
}

/// A file whose new tests have had no chance to run stays in the record as it was.
fn keep_unseen(old: &Record, new: &mut Record, new_tests: &[Declared], addition: &Addition) {
    let nearest = NearestTests::in_record(old);
    let mut by_home: HashMap<&ProjectPath, Vec<&Test>> = HashMap::new();
    for test in &new.tests {
        test.home
            .iter()
            .for_each(|home| by_home.entry(home).or_default().push(test));
    }
    let is_seen = |declared: &Declared| {
        let mut ran = by_home.get(&declared.path).into_iter().flatten();
        let has_passed = |suite: &Suite| addition.passed.iter().any(|it| it.runs_like(suite));
        ran.any(|test| declared.matches(&test.id))
            || (nearest.of(declared)).map_or(addition.is_exhaustive, |(_, it)| has_passed(it))
    };
    let unseen = new_tests.iter().filter(|it| !is_seen(it));
    let unseen: BTreeMap<_, _> = unseen.map(|it| (&it.path, old.input(&it.path))).collect();
    if let Some(inputs) = &mut new.inputs {
        inputs.retain(|input| !unseen.contains_key(&input.path));
        inputs.extend(unseen.into_values().flatten().cloned());
        inputs.sort_by(|a, b| a.path.cmp(&b.path));
    }
}

/// Within the same scope, a file that the new record lacks is no longer a source.
fn drop_former_sources(old: &Record, new: &Record, impact: &mut Impact) {
    let mut former = Snapshot::of(old);
    let is_imported = |path: &ProjectPath| old.file(path).is_some_and(|it| it.outline.is_coarse());
    (former.files)
        .retain(|path, it| it.is_source && new.file(path).is_none() && !is_imported(path));
    (impact.differences).retain(|it| !former.files.contains_key(&it.path));
    (impact.differences).extend(crate::differences::differences(
        &former,
        &Snapshot::default(),
    ));
}

/// Ids mean the same only among suites that run from the same folder.
fn join_known_suites(new: &mut Record, old: &Record, commands: &mut [Suite]) {
    let neighbours =
        (old.suites.iter()).filter(|it| new.suites.iter().any(|own| own.dir == it.dir));
    let neighbours: HashSet<&String> = neighbours.map(|suite| &suite.name).collect();
    let known = (old.tests.iter()).filter(|test| neighbours.contains(&test.suite));
    let known: HashMap<&str, &String> = known.map(|test| (&*test.id, &test.suite)).collect();
    let Some(&suite) = new.tests.iter().find_map(|test| known.get(&*test.id)) else {
        return;
    };
    new.suites.clear();
    for test in &mut new.tests {
        (test.suite).clone_from(known.get(&*test.id).unwrap_or(&suite));
    }
    for command in new
        .groups
        .iter_mut()
        .map(|it| &mut it.suite)
        .chain(commands)
    {
        command.name.clone_from(suite);
    }
}
