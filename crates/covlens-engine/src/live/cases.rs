//! The test cases of a lane that a change affects.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use covlens_analysis::select::{self, Rank};
use covlens_client::team::TeamServer;
use covlens_model::{ContentHash, Hits, Outcome, Record};
use covlens_store::Sources;

use crate::checkout::checkout_of;
use crate::differences::{self, Difference};
use crate::impact::{back_to_base, subject};
use crate::parsing::parsing;
use crate::snapshot::Snapshot;
use crate::team::Fetched;
use crate::{Project, sources};

pub struct AffectedCase {
    pub lane: String,
    pub name: String,
    pub reason: String,
}

/// In the named lanes, or in all. Changes are those since the deployment, and with `base` also those
/// since that revision.
pub fn affected_cases(
    project: &Project,
    (server, name): (&TeamServer, &str),
    named_lanes: &[String],
    base: Option<&str>,
) -> Result<Vec<AffectedCase>> {
    let checkout = checkout_of(project);
    let lanes = match named_lanes {
        [] => server.lane_names(name)?,
        named => named.to_vec(),
    };
    let mut texts = Sources::new();
    let mut present = Snapshot::default();
    present.add_sources(sources::select(project, &[])?.sources, &mut texts);

    let mut cases = Vec::new();
    for lane in lanes {
        let lane = server.lane(name, &lane)?;
        if lane.cases.is_empty() {
            continue;
        }
        let fetched = Fetched::of(&server.parcel_of_checkout(name, lane.build.id, &checkout)?)?;
        let mut record = fetched.build.record;
        record.inputs = None;
        if record.files.is_empty() {
            let lack = format!(
                "nothing in the lane `{}` was deployed from `{checkout}`",
                lane.name
            );
            ensure!(named_lanes.is_empty(), lack);
            project.warn(lack);
            continue;
        }
        texts.extend(fetched.texts);
        let differences = to_work_tree(project, &record, &mut present, &mut texts, base)?;
        let mut reasons = cases_reaching(record, &differences, &present, &texts)?;
        cases.extend(lane.cases.into_iter().filter_map(|case| {
            let has_failed = Outcome::from_name(&case.outcome).is_some_and(Outcome::is_bad);
            let failure = has_failed.then(|| "did not pass last time".to_owned());
            Some(AffectedCase {
                reason: failure.or(reasons.remove(&case.name)).or(case.due)?,
                lane: lane.name.clone(),
                name: case.name,
            })
        }));
    }
    Ok(cases)
}

fn to_work_tree(
    project: &Project,
    record: &Record,
    present: &mut Snapshot,
    texts: &mut Sources,
    base: Option<&str>,
) -> Result<Vec<Difference>> {
    present.fill_in(&project.root, record, texts);
    let recorded = Snapshot::of(record);
    let mut differences = differences::differences(&recorded, present);
    if let Some(base) = base {
        differences.extend(back_to_base(
            &project.root,
            base,
            (&recorded, present),
            texts,
        )?);
    }
    differences.retain(Difference::is_source);
    Ok(differences)
}

/// For each test of `earlier` that the step to the sources of `later` affects, why. `load` gives
/// the texts with these hashes.
pub fn cases_reaching_changes(
    earlier: Record,
    later: &Record,
    load: impl FnOnce(Vec<ContentHash>) -> Result<Sources>,
) -> Result<BTreeMap<String, String>> {
    let present = Snapshot::of(later);
    let mut differences = differences::differences(&Snapshot::of(&earlier), &present);
    differences.retain(Difference::is_source);
    if differences.is_empty() || earlier.tests.is_empty() {
        return Ok(BTreeMap::new());
    }
    let texts = load(earlier.texts().chain(later.texts()).collect())?;
    cases_reaching(earlier, &differences, &present, &texts)
}

fn cases_reaching(
    mut record: Record,
    differences: &[Difference],
    present: &Snapshot,
    texts: &Sources,
) -> Result<BTreeMap<String, String>> {
    prepare_for_selection(&mut record);
    let changes = differences::changes(differences, present, texts)?;
    let selection = parsing(|| select::select(&subject(&record, texts), &changes))?;
    let reasons = record.tests.iter().zip(selection.reasons);
    let reasons = reasons.filter_map(|(test, reason)| {
        let reason = reason.filter(|it| it.rank != Rank::Gone)?;
        Some((test.id.clone(), reason.text.to_string()))
    });
    Ok(reasons.collect())
}

/// In a lane, much runs outside of cases that is no set-up of theirs: whatever anyone has clicked.
/// So cases share only top-level code, and the files in which none of them ran anything.
fn prepare_for_selection(record: &mut Record) {
    let files_in = |hits: &Hits| -> Hits {
        let files = (0..).zip(&record.files);
        let visited = files.filter(|(_, file)| hits.range(file.slots()).next().is_some());
        visited.map(|(index, _)| index).collect()
    };
    let mut unvisited = files_in(&record.reached);
    let mut top_level = Hits::new();
    for file in unvisited.iter().map(|it| &record.files[it as usize]) {
        let statements = file.outline.statements.iter();
        let outermost = statements.filter(|it| it.function.is_none());
        top_level.extend(outermost.map(|it| file.first_slot + it.probe));
    }
    for test in &mut record.tests {
        test.outcome = Outcome::Unknown;
        test.uses.loaded = files_in(&test.hits);
        unvisited -= &test.uses.loaded;
    }
    for group in &mut record.groups {
        group.hits = &record.reached & &top_level;
        group.uses.loaded.clone_from(&unvisited);
    }
    record.inputs = Some(Vec::new());
}
