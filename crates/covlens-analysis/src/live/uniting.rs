//! The sources and the change that several builds have together.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use covlens_model::{Build, BuildChange, ContentHash, FileRecord, ProjectPath, Record, Skipped};

use crate::merge::add_sorted;
use crate::moves::{Destination, SlotMoves};

const CLASH: &str = "several lanes have changed it in different ways; view them one at a time";
const OUTDATED: &str = "it has changed since the commit that it was deployed or pushed from";

/// Whose version of a file stands, where the builds differ.
#[derive(Clone, Copy, PartialEq)]
pub enum Preference {
    First,
    FirstThatChangedIt,
}

/// A build without hits, which has the files of all. Its origin is that of `parts[leader]`. Each
/// part's `checkout` has to be the folder of its root among these files.
pub fn united_sources(parts: &[&Build], leader: usize, preference: Preference) -> Build {
    let mut chosen: BTreeMap<&ProjectPath, &FileRecord> = BTreeMap::new();
    let changers = parts
        .iter()
        .filter(|_| preference == Preference::FirstThatChangedIt);
    for part in changers {
        let changed = part.change.iter().flat_map(|it| &it.files);
        for file in changed.filter_map(|it| part.record.file(&it.path)) {
            chosen.entry(&file.path).or_insert(file);
        }
    }
    let mut outdated = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        for file in &part.record.files {
            let later = parts[..index]
                .iter()
                .find_map(|it| text_known_to(it, part, &file.path));
            if later != Some(None) && !chosen.contains_key(&file.path) {
                chosen.insert(&file.path, file);
                outdated.extend(later.filter(|it| *it != file.source).map(|_| &file.path));
            }
        }
    }
    let mut record = Record {
        origin: parts[leader].record.origin.clone(),
        gaps: parts[leader].record.gaps.clone(),
        ..Record::default()
    };
    for file in chosen.into_values() {
        record.push_file(file.path.clone(), file.source, Arc::clone(&file.outline));
    }

    // A service that runs the main branch beside a feature's has no share in that feature.
    let is_on_main = |it: &Build| it.record.origin.branch == it.provenance.default_branch;
    let counts = |part: &&Build| {
        preference == Preference::FirstThatChangedIt
            || !is_on_main(part)
            || is_on_main(parts[leader])
    };
    let counted = Vec::from_iter(parts.iter().copied().filter(counts));
    let mut change = united_change(&counted, &record, preference);
    if let Ok(change) = &mut change {
        outdated
            .into_iter()
            .for_each(|it| leave_unjudged(change, it, OUTDATED));
    }
    Build {
        change,
        record,
        provenance: parts[leader].provenance.clone(),
    }
}

/// What a build of the same branch says of a file that it does not measure: its hash, or that it is
/// gone. `None` if it cannot tell.
fn text_known_to(
    later: &Build,
    earlier: &Build,
    path: &ProjectPath,
) -> Option<Option<ContentHash>> {
    let can_tell = later.record.inputs.is_some()
        && later.record.origin.branch == earlier.record.origin.branch
        && Path::new(path.as_str()).starts_with(&later.provenance.checkout);
    can_tell.then(|| later.record.input(path).map(|it| it.hash))
}

fn leave_unjudged(change: &mut BuildChange, path: &ProjectPath, reason: &str) {
    change.unjudged.push(path.clone());
    change.skipped.push(Skipped {
        path: path.clone(),
        line: 1,
        reason: reason.to_owned(),
    });
}

fn united_change(
    parts: &[&Build],
    record: &Record,
    preference: Preference,
) -> Result<BuildChange, String> {
    let mut united = parts[0].change.clone()?;
    (
        united.files,
        united.features,
        united.skipped,
        united.unjudged,
    ) = Default::default();
    let mut files = BTreeMap::new();
    for part in parts {
        let change = part.change.as_ref()?;
        let source_in = |record: &Record, path: &ProjectPath| Some(record.file(path)?.source);
        let stands = |path: &ProjectPath| source_in(&part.record, path) == source_in(record, path);
        for file in &change.files {
            if stands(&file.path) {
                let known = files.entry(&file.path).or_insert_with(|| file.clone());
                add_sorted(&mut known.lines, file.lines.clone());
            } else if preference == Preference::FirstThatChangedIt {
                leave_unjudged(&mut united, &file.path, CLASH);
            }
        }
        for (name, feature) in &change.features {
            let known = united.features.entry(name.clone()).or_default();
            add_sorted(&mut known.commits, feature.commits.clone());
            for (path, lines) in feature.lines.iter().filter(|it| stands(it.0)) {
                add_sorted(known.lines.entry(path.clone()).or_default(), lines.clone());
            }
        }
        united.is_integration |= change.is_integration;
        // What lies outside the sources of one may be among those of another.
        let unjudged = change.unjudged.iter().filter(|it| stands(it));
        add_sorted(&mut united.unjudged, unjudged.cloned().collect());
        let skipped = change.skipped.iter().filter(|it| stands(&it.path));
        add_sorted(&mut united.skipped, skipped.cloned().collect());
    }
    united.files = files.into_values().collect();
    Ok(united)
}

/// Makes all its changed lines those of a feature too, so that they stay known as its branch's when
/// it is united with others.
pub fn credit_own_branch(build: &mut Build) {
    let origin = &build.record.origin;
    if let (Some(branch), Ok(change)) = (&origin.branch, &mut build.change) {
        let feature = change.features.entry(branch.clone()).or_default();
        add_sorted(
            &mut feature.commits,
            change
                .latest_commits
                .iter()
                .chain(&origin.commit)
                .cloned()
                .collect(),
        );
        feature.lines = change
            .files
            .iter()
            .map(|it| (it.path.clone(), it.lines.clone()))
            .collect();
    }
}

/// With each file at its new path, or left out if it has none. The paths must keep their order.
pub fn moved(mut build: Build, new_path: impl Fn(&ProjectPath) -> Option<ProjectPath>) -> Build {
    let record = &mut build.record;
    let earlier = std::mem::take(&mut record.files);
    for file in &earlier {
        if let Some(path) = new_path(&file.path) {
            record.push_file(path, file.source, Arc::clone(&file.outline));
        }
    }
    let moves = SlotMoves::new(&earlier, record, |file| {
        Some(Destination {
            path: new_path(&file.path)?,
            translation: None,
        })
    });
    moves.apply_to(&mut record.tests, &mut record.groups);
    record.gather_reached();

    let renew = |path: &mut ProjectPath| new_path(path).map(|it| *path = it).is_some();
    record
        .inputs
        .iter_mut()
        .for_each(|all| all.retain_mut(|it| renew(&mut it.path)));
    if let Ok(change) = &mut build.change {
        change.files.retain_mut(|file| {
            file.previous_path = file.previous_path.as_ref().and_then(&new_path);
            renew(&mut file.path)
        });
        change.skipped.retain_mut(|it| renew(&mut it.path));
        change.unjudged.retain_mut(renew);
        for feature in change.features.values_mut() {
            let lines = std::mem::take(&mut feature.lines).into_iter();
            let lines = lines.filter_map(|(path, lines)| Some((new_path(&path)?, lines)));
            feature.lines = lines.collect();
        }
    }
    build
}
