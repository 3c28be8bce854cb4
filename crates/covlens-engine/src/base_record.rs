//! Finds the stored record that was made of a change's base.
//!
//! A record's commit proves little: it may have been made just before the base was committed, or
//! with edits on top of it. So its files are compared with the base's.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use covlens_analysis::has_same_lines;
use covlens_git::{Base, ChangedFile};
use covlens_model::{ContentHash, Input, ProjectPath, Record};
use covlens_store::{Files, RecordId, Store};

use crate::versions::texts_at_base;
use crate::{Project, walking};

/// The newest complete one. `current` must be of the work tree, or carried to it.
pub fn base_record(
    project: &Project,
    current: &Record,
    base: &Base,
    changed: &[ChangedFile],
) -> Result<Option<Record>> {
    let Some(commit) = &base.commit else {
        return Ok(None);
    };
    let mut store = project.store()?;
    let mut tree = BaseTree::new(&project.root, current, changed);
    let Some((id, record)) = search(&store, &mut tree, commit)? else {
        return Ok(None);
    };
    // The answer is as right where the records cannot be written to.
    store.keep_as_base(id, commit).ok();
    Ok(Some(record))
}

fn search(store: &Store, tree: &mut BaseTree, commit: &str) -> Result<Option<(RecordId, Record)>> {
    let current = tree.current;
    let load = |id| {
        let is_whole =
            |it: &Record| it.is_complete() && it.tests.iter().all(|it| it.owed.is_none());
        anyhow::Ok(
            store
                .record_like(id, current)?
                .filter(is_whole)
                .map(|it| (id, it)),
        )
    };
    let mut doubtful = Vec::new();
    for id in store.ids()? {
        let Some(listing) = store.listing(id)? else {
            continue;
        };
        match tree.doubts_about(&listing.files, store)? {
            Some(0) => {
                if let Some(found) = load(id)? {
                    return Ok(Some(found));
                }
            }
            // A stray file in the work tree must not rule out a record of the base's own commit.
            Some(doubts) if listing.commit.as_deref() == Some(commit) => {
                doubtful.push((doubts, id))
            }
            _ => {}
        }
    }
    doubtful.sort_by_key(|(doubts, _)| *doubts);
    let mut loaded = doubtful.into_iter().map(|(_, id)| load(id));
    loaded.find_map(Result::transpose).transpose()
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Source,
    /// Or a helper of tests.
    Test,
    /// Only its hash is stored.
    Data,
}

type Seen<'a> = HashMap<&'a ProjectPath, (Kind, Option<ContentHash>)>;

fn seen<'a>(
    sources: impl Iterator<Item = (&'a ProjectPath, Option<ContentHash>)>,
    inputs: Option<&'a [Input]>,
) -> Seen<'a> {
    let inputs = inputs.into_iter().flatten().map(|input| {
        let kind = if input.has_text {
            Kind::Test
        } else {
            Kind::Data
        };
        (&input.path, (kind, Some(input.hash)))
    });
    // Nothing shows which version an imported file is of whose source was absent.
    let sources = sources.filter(|(_, hash)| hash.is_some());
    let sources = sources.map(|(path, hash)| (path, (Kind::Source, hash)));
    inputs.chain(sources).collect()
}

/// The base's files: those of the work tree, but for the ones that git lists as changed.
struct BaseTree<'a> {
    root: &'a Path,
    current: &'a Record,
    seen_now: Seen<'a>,
    changed: HashMap<&'a ProjectPath, &'a ChangedFile>,
    /// Those of the changed files that were needed so far.
    texts: HashMap<&'a ProjectPath, Vec<u8>>,
}

impl<'a> BaseTree<'a> {
    fn new(root: &'a Path, current: &'a Record, changed: &'a [ChangedFile]) -> Self {
        let sources = current.files.iter().map(|it| (&it.path, it.source));
        Self {
            root,
            current,
            seen_now: seen(sources, current.inputs.as_deref()),
            changed: changed.iter().map(|file| (&file.path, file)).collect(),
            texts: HashMap::new(),
        }
    }

    /// `None` if the record is not of the base. Else, in how many files it differs from the base
    /// in a way that is unlikely to matter.
    fn doubts_about(&mut self, files: &Files, store: &Store) -> Result<Option<usize>> {
        let sources = files.sources.iter().map(|it| (&it.path, it.source));
        let seen = seen(sources, files.inputs.as_deref());
        if self.lacks_code(&seen, files.inputs.is_some()) {
            return Ok(None);
        }
        let unread = self.changed.values().copied();
        let unread =
            unread.filter(|it| seen.contains_key(&it.path) && !self.texts.contains_key(&it.path));
        let texts = texts_at_base(self.root, unread)?;
        self.texts.extend(texts);

        let mut doubts = 0;
        for (&path, &(kind, hash)) in &seen {
            let is_changed = self.changed.contains_key(path);
            if !is_changed && self.seen_now.get(path).is_some_and(|(_, now)| *now == hash) {
                continue;
            }
            let in_work_tree = (!is_changed)
                .then(|| fs::read(path.under(self.root)).ok())
                .flatten();
            let text = self.texts.get(path).or(in_work_tree.as_ref());
            let is_same = match (hash, text) {
                (Some(hash), Some(text)) if kind == Kind::Data => is_checkout_of(hash, text),
                (Some(hash), Some(text)) => {
                    ContentHash::of(text) == hash || has_same_lines(&store.source(hash)?, text)
                }
                _ => false,
            };
            // The base's code makes no use of a source or a data file that the base lacks.
            let is_stray = is_changed && text.is_none() && kind != Kind::Test;
            match is_same {
                true => {}
                false if is_stray || (kind == Kind::Data && !is_changed) => doubts += 1,
                false => return Ok(None),
            }
        }
        Ok(Some(doubts + self.unseen_removals(&seen).count()))
    }

    fn lacks_code(&self, seen: &Seen, has_inputs: bool) -> bool {
        let is_required = |kind| kind == Kind::Source || (kind == Kind::Test && has_inputs);
        let mut present = self.seen_now.iter();
        let is_own_code = |path: &ProjectPath| {
            covlens_lang::by_file_name(path.file_name()).is_some()
                && !walking::is_out_of_sight(self.root, path)
        };
        present.any(|(path, (kind, _))| {
            is_required(*kind) && !seen.contains_key(path) && self.has(path)
        }) || (has_inputs && self.unseen_removals(seen).any(is_own_code))
    }

    /// Files that the change removes, and that may have been gone when the record was made.
    fn unseen_removals(&self, seen: &Seen) -> impl Iterator<Item = &ProjectPath> {
        let paths = self.changed.keys().copied();
        paths.filter(|path| {
            !seen.contains_key(path) && self.has(path) && !path.under(self.root).exists()
        })
    }

    fn has(&self, path: &ProjectPath) -> bool {
        match self.changed.get(path) {
            Some(file) => file.blob_at_base.is_some(),
            None => path.under(self.root).exists(),
        }
    }
}

/// Git may have given the file CRLF line ends.
fn is_checkout_of(hash: ContentHash, blob: &[u8]) -> bool {
    let with_crlf = || Vec::from_iter(blob.split(|&byte| byte == b'\n')).join(&b"\r\n"[..]);
    ContentHash::of(blob) == hash || ContentHash::of(&with_crlf()) == hash
}
