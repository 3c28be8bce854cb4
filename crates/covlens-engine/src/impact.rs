//! What the differences between a record and the work tree mean for its tests.

use std::path::Path;

use anyhow::Result;
use covlens_analysis::select::{self, Change, Selection, Subject};
use covlens_git::ChangedFile;
use covlens_model::{ContentHash, Record, Test};
use covlens_store::Sources;

use crate::differences::{self, Difference};
use crate::parsing::{language_of, parsing, tree};
use crate::snapshot::{Snapshot, Version};
use crate::{Project, lcov_file};

pub struct Impact {
    /// Between the record and the work tree.
    pub differences: Vec<Difference>,
    /// Between the record and the base.
    pub since_base: Vec<Difference>,
    /// Of both.
    pub changes: Vec<Change>,
    pub selection: Selection,
}

impl Impact {
    /// `texts` has the code of `present`, and gains the record's. With `base`, what has changed
    /// since that revision counts too, even if the record has seen it.
    pub fn of(
        project: &Project,
        record: &Record,
        present: &Snapshot,
        texts: &mut Sources,
        base: Option<&str>,
    ) -> Result<Self> {
        let recorded = Snapshot::of(record);
        let mut differences = differences::differences(&recorded, present);
        let mut since_base = match base {
            Some(base) => back_to_base(&project.root, base, (&recorded, present), texts)?,
            None => Vec::new(),
        };
        // It follows from the record, so a change to it is no news.
        if let Some(written) = lcov_file::path(project) {
            differences.retain(|it| it.path != written);
            since_base.retain(|it| it.path != written);
        }
        differences::load_texts(project, record.texts(), texts)?;
        differences::read_edited_sources(&project.root, &differences, texts);
        let mut changes = differences::changes(&differences, present, texts)?;
        changes.extend(differences::changes(&since_base, present, texts)?);
        let subject = subject(record, texts);
        Ok(Self {
            selection: parsing(|| select::select(&subject, &changes))?,
            differences,
            since_base,
            changes,
        })
    }
}

pub fn subject<'a>(record: &'a Record, texts: &'a Sources) -> Subject<'a> {
    Subject {
        record,
        texts,
        language_of: |path| language_of(path, None).map(|it| it.name()),
        parent_ids: |runtime, id| covlens_runner::parent_ids(runtime, id).collect(),
        isolates_files: covlens_runner::isolates_files,
        is_type_test_of: covlens_runner::is_type_test_of,
        is_test_of_package: |path| {
            let language = language_of(path, None);
            language.is_some_and(|it| it.shares_names_in_folder() && it.declares_tests(path))
        },
        tree_of: |path, text| tree(language_of(path, None)?, path, text),
    }
}

pub fn back_to_base(
    root: &Path,
    revision: &str,
    (recorded, present): (&Snapshot, &Snapshot),
    texts: &mut Sources,
) -> Result<Vec<Difference>> {
    let base = covlens_git::base(root, Some(revision))?;
    let mut files = covlens_git::changed_files(root, &base)?;
    files.retain(|it| present.files.contains_key(&it.path) || !it.path.under(root).exists());
    let mut differences = at_base(root, files, (recorded, texts))?;
    differences.retain(|it| it.other.map(|it| it.hash) != present.get(&it.path).map(|it| it.hash));
    differences.retain(Difference::is_real);
    Ok(differences)
}

/// For a project without a record. Without a `revision`, it is empty unless there is a usual base.
pub fn since_base_alone(
    root: &Path,
    revision: Option<&str>,
    texts: &mut Sources,
) -> Result<Vec<Difference>> {
    let base = match covlens_git::base(root, revision) {
        Err(_) if revision.is_none() => return Ok(Vec::new()),
        base => base?,
    };
    let files = covlens_git::changed_files(root, &base)?;
    at_base(root, files, (&Snapshot::default(), texts))
}

/// Each file as it was, beside the record's version.
fn at_base(
    root: &Path,
    files: Vec<ChangedFile>,
    (recorded, texts): (&Snapshot, &mut Sources),
) -> Result<Vec<Difference>> {
    let ids = files.iter().filter_map(|it| it.blob_at_base.as_deref());
    let mut blobs = covlens_git::blobs(root, &ids.collect::<Vec<_>>())?.into_iter();
    let differences = files.into_iter().map(|file| {
        let path = file.path;
        let language = language_of(&path, None);
        let is_code = language.is_some() || path.extension() == "proto";
        let text = file.blob_at_base.and_then(|_| blobs.next());
        let other = text.map(|text| {
            let hash = ContentHash::of(&text);
            if is_code || recorded.get(&path).is_some_and(|it| it.is_source) {
                texts.insert(hash, text);
            }
            Version {
                hash,
                is_source: language.is_some_and(|it| !it.is_test_or_generated(root, &path)),
                is_output: false,
            }
        });
        Difference {
            recorded: recorded.get(&path),
            other,
            is_backwards: true,
            path,
        }
    });
    Ok(differences.collect())
}

pub fn runtime_of<'r>(record: &'r Record, test: &Test) -> &'r str {
    &record.groups[test.group as usize].runtime
}
