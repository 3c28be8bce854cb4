//! Syntax trees of files. Several steps of one command need the same few, so the latest are kept.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use covlens_lang::Language;
use covlens_model::{Block, ContentHash, ProjectPath};

const KEPT_TREES: usize = 32;

struct Kept {
    /// The text and the extension, which between them decide the language too.
    key: (ContentHash, String),
    tree: Option<Block>,
}

fn latest() -> MutexGuard<'static, VecDeque<Kept>> {
    static LATEST: Mutex<VecDeque<Kept>> = Mutex::new(VecDeque::new());
    LATEST.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `None` for a file that does not parse, or is past a limit.
pub fn tree(language: &dyn Language, path: &ProjectPath, text: &[u8]) -> Option<Block> {
    let key = (ContentHash::of(text), path.extension().to_owned());
    if let Some(kept) = latest().iter().find(|it| it.key == key) {
        return kept.tree.clone();
    }
    let tree = covlens_lang::syntax(language, path.extension(), text);
    let kept = Kept {
        key,
        tree: tree.clone(),
    };
    let mut latest = latest();
    latest.truncate(KEPT_TREES - 1);
    latest.push_front(kept);
    tree
}
