//! Runs the affected tests through their own commands, and brings the record up to date.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use covlens_analysis::select::{ChangeKind, Declared, Rank};
use covlens_model::{ProjectPath, Record, Suite, Test};
use covlens_runner::Skipping;
use covlens_store::TestHits;

use super::absentees::Attendance;
use super::neighbours::warn_of_edits_outside;
use super::{AffectedOptions, suites_without_tests};
use crate::appending::Addition;
use crate::impact::Impact;
use crate::nearest_tests::NearestTests;
use crate::record::Recording;
use crate::snapshot::Snapshot;
use crate::suites::{self, PlannedSuite};
use crate::{Progress, Project, Recorded, RunOptions, portable, settings, typed_commands};

/// `None` if the record is up to date and there was nothing to run.
pub fn run_affected(
    project: &Project,
    options: &AffectedOptions,
    progress: &dyn Progress,
) -> Result<Option<Recorded>> {
    let Some(first) = run_once(project, options, progress)? else {
        return Ok(None);
    };
    // Only the run shows whether a test has stopped filling a cache for later ones.
    let mut tests = first.record.tests.iter();
    if first.status != 0 || !tests.any(|it| it.owed.is_some() && options.includes(&it.suite)) {
        return Ok(Some(first));
    }
    let rest = AffectedOptions {
        base: None,
        ..options.clone()
    };
    Ok(run_once(project, &rest, progress)?.or(Some(first)))
}

fn run_once(
    project: &Project,
    options: &AffectedOptions,
    progress: &dyn Progress,
) -> Result<Option<Recorded>> {
    let run_options = RunOptions {
        suite: options.suite.clone(),
        keep_parallel: options.keep_parallel,
        prints_to_stderr: options.prints_to_stderr,
        append: true,
        ..RunOptions::default()
    };
    let record = project.current_record_if_any(TestHits::Load)?;
    let Some(record) = record.filter(|it| it.suites.iter().any(|it| !it.command.is_empty())) else {
        progress.announce("running all tests, since no run is recorded yet");
        let options = RunOptions {
            append: false,
            ..run_options
        };
        return crate::record(project, &options, progress).map(Some);
    };
    options.check_against(&record)?;
    warn_of_edits_outside(project, &record, options.base.as_deref());

    let mut recording = Recording::begin(project, &run_options, progress)?;
    let draft = &mut recording.draft;
    let mut present = Snapshot::of(&draft.record);
    present.fill_in(&project.root, &record, &mut draft.texts);
    let impact = Impact::of(
        project,
        &record,
        &present,
        &mut draft.texts,
        options.base.as_deref(),
    )?;
    let rerun = Rerun {
        project,
        options,
        record: &record,
        impact: &impact,
        nearest: OnceCell::new(),
    };
    progress.announce(&rerun.announcement());
    let ran_any = rerun.run(&mut recording)?;
    if !ran_any && impact.differences.is_empty() {
        return Ok(None);
    }
    let starts_afresh = impact.selection.all.is_some()
        && options.suite.is_none()
        && recording.draft.record.is_complete();
    let addition = Addition {
        is_exhaustive: options.suite.is_none(),
        is_selective: true,
        ..Addition::default()
    };
    let recorded = recording.finish((!starts_afresh).then_some(addition))?;
    if recorded.status == 0 {
        let attendance = Attendance {
            before: &record,
            selection: &impact.selection,
            after: &recorded.record,
        };
        for warning in attendance.warnings(options) {
            project.warn(warning);
        }
    }
    Ok(Some(recorded))
}

struct Rerun<'a> {
    project: &'a Project,
    options: &'a AffectedOptions,
    record: &'a Record,
    impact: &'a Impact,
    nearest: OnceCell<NearestTests<'a>>,
}

impl<'a> Rerun<'a> {
    fn nearest(&self) -> &NearestTests<'a> {
        self.nearest
            .get_or_init(|| NearestTests::in_record(self.record))
    }

    /// With those that are gone, since only their runner can confirm that.
    fn selected(&self) -> impl Iterator<Item = &Test> {
        let tests = self.record.tests.iter().zip(&self.impact.selection.reasons);
        let selected = tests.filter_map(|(test, reason)| reason.as_ref().map(|_| test));
        selected.filter(|test| self.options.includes(&test.suite))
    }

    fn announcement(&self) -> String {
        let selection = &self.impact.selection;
        if let Some(reason) = &selection.all {
            return format!("running all tests: {}", reason.text);
        }
        let total = self.record.tests.len();
        let mut ranks = selection.reasons.iter().flatten().map(|it| it.rank);
        let is_all_gone = ranks.all(|it| it == Rank::Gone);
        match (self.selected().count(), selection.new_tests.len()) {
            (0, 0) => format!("no test is affected, of {total} recorded"),
            (count, 0) if is_all_gone => format!("{count} of {total} tests seem to be gone"),
            (count, 0) => format!("{count} of {total} tests must run"),
            (count, new) => format!("{count} of {total} tests must run, and {new} new"),
        }
    }

    /// Returns whether there was any command to run.
    fn run(&self, recording: &mut Recording) -> Result<bool> {
        let mut detected = None;
        let mut done: Vec<Suite> = Vec::new();
        for suite in self.suites_with_work() {
            self.run_command(recording, suite, &mut detected)?;
            done.push(suite.clone());
        }
        // A test that was appended by another command may need that one.
        while let Some(suite) = self.command_of_unrun_test(&recording.draft.record, &done) {
            self.run_command(recording, suite, &mut detected)?;
            done.push(suite.clone());
        }
        if self.may_have_new_suites() {
            for planned in self.detected(recording, &mut detected) {
                if self.record.suite(&planned.suite.name).is_none() {
                    recording.run(planned, None)?;
                    done.push(planned.suite.clone());
                }
            }
        }
        Ok(!done.is_empty())
    }

    fn suites_with_work(&self) -> Vec<&Suite> {
        let (record, selection) = (self.record, &self.impact.selection);
        let mut names: HashSet<&String> = self.selected().map(|test| &test.suite).collect();
        let claims = selection
            .new_tests
            .iter()
            .filter_map(|it| self.nearest().of(it));
        names.extend(claims.map(|(_, suite)| &suite.name));
        let groups = selection
            .groups_to_load
            .iter()
            .map(|&it| &record.groups[it]);
        names.extend(groups.map(|group| &group.suite.name));
        names.extend(
            suites_without_tests(record, self.impact)
                .iter()
                .map(|it| &it.name),
        );

        let suites = record.suites.iter().filter(|it| !it.command.is_empty());
        let suites = suites.filter(|it| selection.all.is_some() || names.contains(&it.name));
        suites
            .filter(|it| self.options.includes(&it.name))
            .collect()
    }

    fn command_of_unrun_test(&self, so_far: &Record, done: &[Suite]) -> Option<&Suite> {
        let ran: HashSet<_> = so_far.tests.iter().map(|it| (&it.suite, &it.id)).collect();
        let unrun = self
            .selected()
            .filter(|it| !ran.contains(&(&it.suite, &it.id)));
        let mut commands = unrun.map(|test| &self.record.groups[test.group as usize].suite);
        commands
            .find(|suite| !suite.command.is_empty() && !done.iter().any(|it| it.runs_like(suite)))
    }

    fn may_have_new_suites(&self) -> bool {
        let is_in_new_folder = |new: &Declared| {
            let home = self
                .nearest()
                .of(new)
                .and_then(|(test, _)| test.home.as_ref());
            home.is_none_or(|home| home.folder() != new.path.folder())
        };
        let mut new_tests = self.impact.selection.new_tests.iter();
        let mut changes = self.impact.changes.iter();
        let has_cause = new_tests.any(is_in_new_folder)
            || changes.any(|change| {
                change.path.as_str() == settings::FILE_NAME
                    || (change.kind == ChangeKind::Added && !change.setting_of.is_empty())
            });
        let is_detected = self.record.suites.iter().any(|it| !it.is_typed);
        has_cause && is_detected && self.options.suite.is_none()
    }

    /// The suites that `covlens run` would run now. Where that fails, the recorded commands do.
    fn detected<'d>(
        &self,
        recording: &mut Recording,
        known: &'d mut Option<Vec<PlannedSuite>>,
    ) -> &'d [PlannedSuite] {
        known.get_or_insert_with(|| {
            let draft = &mut recording.draft;
            let planned = suites::plan(self.project, &RunOptions::default(), &draft.files);
            planned.unwrap_or_else(|error| {
                draft.warnings.insert(format!("{error:#}"));
                Vec::new()
            })
        })
    }

    fn run_command(
        &self,
        recording: &mut Recording,
        suite: &Suite,
        detected: &mut Option<Vec<PlannedSuite>>,
    ) -> Result<()> {
        let skipping = self.skipping(&suite.name, &recording.draft.record);
        let leaves_out_any = !skipping.tests.is_empty() || self.impact.selection.all.is_none();
        let skipping = leaves_out_any.then_some(&skipping);
        if !suite.is_typed {
            let mut current = self.detected(recording, detected).iter();
            if let Some(planned) = current.find(|it| it.suite.name == suite.name) {
                return recording.run(planned, skipping);
            }
        }
        let typed = typed_commands::as_typed(self.project, suite)?;
        recording.run(&suites::planned(self.project, typed), skipping)
    }

    /// Leaves out the suite's tests that are not affected, or that have run by now.
    fn skipping(&self, suite: &str, so_far: &Record) -> Skipping {
        let (record, selection) = (self.record, &self.impact.selection);
        let is_in_suite = |test: &&Test| test.suite == suite;
        let ran: HashSet<&String> = so_far
            .tests
            .iter()
            .filter(is_in_suite)
            .map(|it| &it.id)
            .collect();
        let due = self.selected().filter(is_in_suite).map(|test| &test.id);
        let due: HashSet<&String> = due.filter(|id| !ran.contains(id)).collect();

        let changed = self.impact.changes.iter().map(|change| &change.path);
        let mut needed_files: HashSet<&ProjectPath> = changed.collect();
        let mut files = BTreeSet::new();
        let mut ids = ran;
        for test in record.tests.iter().filter(is_in_suite) {
            let is_due = due.contains(&test.id);
            ids.extend((!is_due).then_some(&test.id));
            files.extend(&test.home);
            if is_due || selection.groups_to_load.contains(&(test.group as usize)) {
                needed_files.extend(&test.home);
            }
        }
        let root = &self.project.root;
        Skipping {
            tests: ids
                .into_iter()
                .map(|id| portable::local_test_id(root, id))
                .collect(),
            files: files
                .into_iter()
                .filter(|it| !needed_files.contains(it))
                .cloned()
                .collect(),
        }
    }
}
