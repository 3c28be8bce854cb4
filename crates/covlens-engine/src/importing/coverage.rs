//! Makes one record of other tools' coverage reports.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use covlens_formats::Part;
use covlens_model::{
    Counts, Group, Hits, Outcome, ProjectPath, Record, Skip, Skipped, Suite, Test,
};
use covlens_store::{Sources, archive};
use rayon::prelude::*;

use super::assembled::Assembled;
use super::{Ignored, Matched};
use crate::parsing::parsing;
use crate::{Project, draft};

/// So many files are unpacked at a time.
const BATCH: usize = 256;

/// All that the reports say of one file.
#[derive(Default)]
struct Mentions {
    is_in_project: bool,
    parts: Vec<Part>,
}

pub fn record_of(
    project: &Project,
    reports: Vec<Matched>,
    ignored: &Ignored,
    suite: &str,
    texts: &mut Sources,
) -> Result<Record> {
    let has_counts = reports.iter().all(|it| it.report.has_counts);
    let measured = reports.iter().flat_map(|it| &it.report.measured_tests);
    let mut tests = BTreeMap::from_iter(measured.map(|id| (Arc::clone(id), Hits::new())));
    let mut files = by_path(reports);
    files.retain(|path, _| !ignored.contains(path));
    let least_slot_count = least_slot_count(&files)?;

    let mut record = Record {
        origin: draft::origin(project),
        counts: has_counts.then(|| Counts::with_room_for(least_slot_count)),
        ..Record::default()
    };
    let mut files = files.into_iter().peekable();
    parsing(|| {
        while files.peek().is_some() {
            let batch = Vec::from_iter(files.by_ref().take(BATCH)).into_par_iter();
            let batch: Vec<_> = batch
                .map(|(path, it)| Assembled::of(&project.root, path, it.is_in_project, &it.parts))
                .collect();
            for file in batch {
                add(&mut record, &mut tests, texts, file)?;
            }
        }
        anyhow::Ok(())
    })??;
    Ok(with_tests(record, tests, suite))
}

fn by_path(reports: Vec<Matched>) -> BTreeMap<ProjectPath, Mentions> {
    let mut files: BTreeMap<ProjectPath, Mentions> = BTreeMap::new();
    for Matched { report, paths } in reports {
        for (reported, parts) in report.files {
            let found = paths.of(&reported);
            let mentions = files.entry(found.path.clone()).or_default();
            mentions.is_in_project |= found.is_in_project();
            mentions.parts.extend(parts);
        }
    }
    files
}

fn least_slot_count(files: &BTreeMap<ProjectPath, Mentions>) -> Result<u32> {
    let largest = |file: &Mentions| file.parts.iter().map(|it| it.outline.probe_count).max();
    checked_slot_count(files.values().filter_map(largest).map(u64::from).sum())
}

fn checked_slot_count(count: u64) -> Result<u32> {
    let limit = archive::MAX_SLOTS;
    ensure!(
        count <= limit.into(),
        "the reports have more than {limit} lines, branches and functions"
    );
    Ok(count as u32)
}

fn add(
    record: &mut Record,
    tests: &mut BTreeMap<Arc<str>, Hits>,
    texts: &mut Sources,
    file: Assembled,
) -> Result<()> {
    let first_slot = record.slot_count();
    checked_slot_count(u64::from(first_slot) + u64::from(file.outline.probe_count))?;
    if let Some(counts) = &mut record.counts {
        counts.append(first_slot, &file.counts);
    }
    let outside = file.outside.iter().map(|probe| first_slot + probe);
    record.outside.append(outside)?;
    for (id, probes) in file.by_test {
        (tests.entry(id).or_default()).extend(probes.iter().map(|probe| first_slot + probe));
    }
    let doubt = file.doubt.map(|Skip { line, reason }| Skipped {
        path: file.path.clone(),
        line,
        reason,
    });
    record.unobserved.extend(doubt);
    record.push_file(file.path, file.text.as_ref().map(|it| it.0), file.outline);
    texts.extend(file.text);
    Ok(())
}

fn with_tests(mut record: Record, tests: BTreeMap<Arc<str>, Hits>, suite: &str) -> Record {
    let suite = Suite {
        name: suite.to_owned(),
        ..Suite::default()
    };
    let tests = tests.into_iter().map(|(id, mut hits)| {
        hits.optimize();
        Test {
            outcome: Outcome::Unknown,
            hits,
            ..Test::begun(suite.name.clone(), id.to_string())
        }
    });
    record.tests = tests.collect();
    record.groups.push(Group {
        suite: suite.clone(),
        runtime: Group::REPORTED_COVERAGE.to_owned(),
        hits: std::mem::take(&mut record.outside),
        ..Group::default()
    });
    record.suites.push(suite);
    record.gather_reached();
    record
}
