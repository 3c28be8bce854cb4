//! Carries a record over edits and renames.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::sync::Arc;

use anyhow::Result;
use covlens_analysis::{LineDiff, Revision, Succession, Successor};
use covlens_lang::Mode;
use covlens_model::{ContentHash, Group, PackedOutline, ProjectPath, Record};
use covlens_store::Sources;
use rayon::prelude::*;

use crate::Project;
use crate::differences::{Difference, load_texts};
use crate::parsing::{language_of, parsing, trees};
use crate::snapshot::Version;
use crate::sources::Source;

/// What a stale record reached, on the work tree's versions of its `changed` sources. Nothing is
/// stored. The result has no tests, since to move the hits of each would cost far more.
pub fn carried_to_work_tree(
    project: &Project,
    record: &Record,
    changed: &BTreeSet<ProjectPath>,
) -> Result<Record> {
    let as_source = |hash| Version {
        hash,
        is_source: true,
        is_output: false,
    };
    let mut texts = Sources::new();
    let mut differences = Vec::new();
    for path in changed {
        let text = fs::read(path.under(&project.root)).ok();
        let hash = text.as_deref().map(ContentHash::of);
        texts.extend(hash.zip(text));
        differences.push(Difference {
            path: path.clone(),
            recorded: record.file(path).and_then(|it| it.source).map(as_source),
            other: hash.map(as_source),
            is_backwards: false,
        });
    }
    carried(project, without_tests(record), &differences, &mut texts)
}

fn without_tests(record: &Record) -> Record {
    let all_in_one = Group {
        hits: record.reached.clone(),
        ..Group::default()
    };
    Record {
        suites: record.suites.clone(),
        scopes: record.scopes.clone(),
        unobserved: record.unobserved.clone(),
        files: record.files.clone(),
        inputs: record.inputs.clone(),
        groups: vec![all_in_one],
        reached: record.reached.clone(),
        ..Record::default()
    }
}

/// Deleted code drops out, and new or edited code starts missed.
pub fn carried(
    project: &Project,
    record: Record,
    differences: &[Difference],
    texts: &mut Sources,
) -> Result<Record> {
    let as_source = |version: Option<Version>| version.filter(|it| it.is_source);
    let hashes = differences.iter().filter_map(|it| as_source(it.recorded));
    load_texts(project, hashes.map(|it| it.hash), texts)?;

    let mut successions = Vec::new();
    let (mut sources, mut removed) = (Vec::new(), Vec::new());
    let mut earlier = HashMap::new();
    for difference in differences {
        let path = &difference.path;
        let old_text = as_source(difference.recorded).map(|it| &texts[&it.hash][..]);
        let later = difference
            .other
            .filter(|it| it.is_source || old_text.is_some());
        let later_text = later.and_then(|it| Some((it.hash, texts.get(&it.hash)?)));
        let is_sketched = record.file(path).is_some_and(|it| it.outline.is_coarse());
        if let Some((old_text, (source, text))) = old_text.zip(later_text).filter(|_| is_sketched) {
            successions.push(Succession::Revised(Revision {
                path: path.clone(),
                source,
                lines: LineDiff::between(old_text, text),
                text: text.clone(),
            }));
            continue;
        }
        match (later.and_then(|it| source(path, it, texts)), old_text) {
            (Some(source), _) => {
                earlier.extend(old_text.map(|text| (path.clone(), (path, text))));
                sources.push(source);
            }
            (None, Some(text)) => {
                successions.push(Succession::Gone(path.clone()));
                removed.push((path, text));
            }
            (None, None) => {}
        }
    }
    let added = sources.iter().filter(|it| !earlier.contains_key(&it.path));
    let added: Vec<_> = added.map(|it| (&it.path, &it.text[..])).collect();
    for (from, to) in covlens_analysis::pair_renames(&removed, &added) {
        earlier.insert(added[to].0.clone(), removed[from]);
    }
    if sources.is_empty() && successions.is_empty() {
        return Ok(record);
    }

    let mode = Mode::of(record.measures_paths());
    let successors = sources.par_iter().map(|source| {
        let earlier = earlier.get(&source.path).copied();
        Succession::Became(successor(source, earlier, mode))
    });
    parsing(|| successions.par_extend(successors))?;
    Ok(covlens_analysis::carry(record, successions))
}

fn successor(source: &Source, earlier: Option<(&ProjectPath, &[u8])>, mode: Mode) -> Successor {
    // The cache is passed by, since its index grows with the project and not with the change.
    let (instrumented, trees) = rayon::join(
        || covlens_lang::instrument(source.language, source.path.extension(), &source.text, mode),
        || trees(source.language, [earlier?, (&source.path, &source.text)]),
    );
    Successor {
        earlier_path: earlier.map(|(path, _)| path.clone()),
        path: source.path.clone(),
        source: source.hash,
        outline: Arc::new(PackedOutline::new(&instrumented.outline)),
        trees,
        lines: earlier.map_or_else(LineDiff::default, |(_, text)| {
            LineDiff::between(text, &source.text)
        }),
    }
}

fn source(path: &ProjectPath, version: Version, texts: &Sources) -> Option<Source> {
    let text = texts.get(&version.hash)?;
    Some(Source {
        path: path.clone(),
        language: language_of(path, Some(text))?,
        text: text.clone(),
        hash: version.hash,
    })
}
