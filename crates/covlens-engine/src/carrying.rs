//! Carries a record over edits and renames.

use std::collections::HashMap;

use anyhow::Result;
use covlens_analysis::{Succession, Successor};
use covlens_model::{ProjectPath, Record};
use covlens_store::Sources;
use rayon::prelude::*;

use crate::Project;
use crate::cache::Cache;
use crate::differences::{Difference, differences, language_of, load_texts, trees};
use crate::progress::Silent;
use crate::snapshot::{Snapshot, Version};
use crate::sources::{Source, parsing};

/// Deleted code drops out, and new or edited code starts missed. Nothing is stored.
pub fn carried_to_work_tree(project: &Project, record: Record) -> Result<Record> {
    let mut texts = Sources::new();
    let present = Snapshot::of_work_tree(project, &record, &mut texts)?;
    let differences = differences(&Snapshot::of(&record), &present);
    carried(project, record, &differences, &mut texts)
}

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

    let entries = Cache::open(project)?.instrument(&sources, &Silent)?;
    let successors = sources.par_iter().zip(entries).map(|(source, entry)| {
        let earlier = earlier.get(&source.path).copied();
        Succession::Became(Successor {
            earlier_path: earlier.map(|(path, _)| path.clone()),
            path: source.path.clone(),
            source: source.hash,
            outline: entry.outline,
            trees: earlier
                .and_then(|old| trees(source.language, [old, (&source.path, &source.text)])),
        })
    });
    parsing(|| successions.par_extend(successors))?;
    Ok(covlens_analysis::carry(record, successions))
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
