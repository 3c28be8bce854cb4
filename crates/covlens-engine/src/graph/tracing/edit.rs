//! The lines of code that a file has gained and lost.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use covlens_analysis::{LineDiff, is_code, text_lines};
use covlens_model::{Block, Node, ProjectPath};
use rayon::prelude::*;

use super::{is_in_graph, statements};
use crate::parsing::{language_of, trees};

pub struct Edit<'a> {
    pub path: &'a ProjectPath,
    pub old: &'a [u8],
    pub is_deletion: bool,
    pub diff: LineDiff,
    pub added: Side,
    pub removed: Side,
}

/// The edited lines that have code, each with the code of its statement's head.
pub type Side = Vec<(u32, Arc<str>)>;

impl<'a> Edit<'a> {
    /// Less those that change no code, and the files that have only moved.
    pub fn all_of(root: &Path, earlier: Vec<(&'a ProjectPath, &'a [u8])>) -> Vec<Self> {
        let earlier = earlier.into_iter().filter(|it| is_in_graph(it.0));
        let read = |path: &ProjectPath| fs::read(path.under(root)).unwrap_or_default();
        let files = Vec::from_iter(earlier.map(|(path, old)| (path, old, read(path))));
        let gone = files.iter().filter(|it| it.2.is_empty()).map(|it| it.1);
        let come = files
            .iter()
            .filter(|it| it.1.is_empty())
            .map(|it| &it.2[..]);
        let moved = &HashSet::<&[u8]>::from_iter(gone) & &HashSet::from_iter(come);
        let has_moved = |old: &[u8], new: &[u8]| {
            (new.is_empty() && moved.contains(old)) || (old.is_empty() && moved.contains(new))
        };
        let edits = files.par_iter().filter(|it| !has_moved(it.1, &it.2));
        let edits = edits.map(|(path, old, new)| Self::between(path, old, new));
        edits
            .filter(|it| !it.added.is_empty() || !it.removed.is_empty())
            .collect()
    }

    fn between(path: &'a ProjectPath, old: &'a [u8], new: &[u8]) -> Self {
        let diff = LineDiff::between(old, new);
        let trees = language_of(path, None).and_then(|it| trees(it, [(path, old), (path, new)]));
        let [removed, added] = match trees {
            Some((before, after)) if before.means_same_as(&after) => Default::default(),
            Some((before, after)) => [
                in_tree(&before, old, diff.removed()),
                in_tree(&after, new, diff.added()),
            ],
            None => [in_text(old, diff.removed()), in_text(new, diff.added())],
        };
        Self {
            path,
            old,
            is_deletion: new.is_empty(),
            diff,
            added,
            removed,
        }
    }

    /// Those that an import no longer gives, or now takes from elsewhere.
    pub fn rebound_names(&self) -> Vec<String> {
        let [old, new] = [&self.removed, &self.added].map(|side| {
            let codes = BTreeSet::from_iter(side.iter().map(|it| &*it.1));
            BTreeSet::from_iter(codes.into_iter().flat_map(statements::imported_names))
        });
        old.difference(&new).map(|it| it.0.to_owned()).collect()
    }
}

fn in_tree(tree: &Block, text: &[u8], lines: impl Iterator<Item = u32>) -> Side {
    let (text, edited) = (
        Vec::from_iter(text_lines(text)),
        HashSet::<u32>::from_iter(lines),
    );
    let mut side = Side::new();
    for node in Node::with_descendants(&tree.nodes) {
        let own = Vec::from_iter(node.lines.iter().filter(|it| edited.contains(it)));
        if !own.is_empty() {
            let head = node
                .lines
                .iter()
                .filter_map(|&it| text.get(it as usize - 1).copied());
            let code = Arc::from(String::from_utf8_lossy(&Vec::from_iter(head).join(&b' ')));
            side.extend(own.into_iter().map(|&it| (it, Arc::clone(&code))));
        }
    }
    side
}

fn in_text(text: &[u8], lines: impl Iterator<Item = u32>) -> Side {
    let text = Vec::from_iter(text_lines(text));
    let lines = lines
        .map(|it| (it, text[it as usize - 1]))
        .filter(|it| is_code(it.1));
    lines
        .map(|(number, code)| (number, String::from_utf8_lossy(code).into()))
        .collect()
}
