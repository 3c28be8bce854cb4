//! The language and the syntax tree of a file, and the threads on which files are parsed.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use covlens_lang::Language;
use covlens_model::{Block, ContentHash, ProjectPath};

/// Several steps of one command need the same few.
const KEPT_TREES: usize = 32;

struct Kept {
    /// The text and the extension, which between them decide the language too.
    key: (ContentHash, String),
    tree: Option<Block>,
}

/// Runs `work` on threads whose stacks are large enough for parsing.
pub fn parsing<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(covlens_lang::STACK_BYTES);
    Ok(pool.build()?.install(work))
}

pub fn language_of(path: &ProjectPath, text: Option<&[u8]>) -> Option<&'static dyn Language> {
    covlens_lang::by_file_name(path.file_name()).or_else(|| covlens_lang::by_shebang(text?))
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

/// Both versions of a file as trees, if both parse.
pub fn trees(
    language: &dyn Language,
    versions: [(&ProjectPath, &[u8]); 2],
) -> Option<(Block, Block)> {
    let [old, new] = versions.map(|(path, text)| move || tree(language, path, text));
    let (old, new) = rayon::join(old, new);
    old.zip(new)
}
