//! Instruments sources, through a cache under `.covlens/cache/`.
//!
//! Each source's code is a file there, for the runtimes to read. All outlines share one index,
//! since a warm run needs every one of them.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use covlens_lang::Mode;
use covlens_model::{ContentHash, PackedOutline};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::parsing::parsing;
use crate::sources::Source;
use crate::{Progress, Project};

const INDEX: &str = "index";

/// Code that the current sources do not need is kept this long, for other branches and runs.
const KEEP_UNUSED: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub struct Cache {
    pub folder: PathBuf,
}

pub struct Entry {
    pub outline: Arc<PackedOutline>,
    key: ContentHash,
    code_size: u64,
    is_new: bool,
}

#[derive(Serialize, Deserialize)]
struct IndexRow<'a> {
    code_size: u64,
    outline_hash: ContentHash,
    #[serde(with = "serde_bytes")]
    outline: &'a [u8],
}

type Index<'a> = HashMap<ContentHash, IndexRow<'a>>;

fn code_name(key: ContentHash) -> String {
    format!("{key}.code")
}

impl Entry {
    /// The file in the cache that holds the code. What runtimes derive from it has the same stem.
    pub fn code(&self) -> String {
        code_name(self.key)
    }
}

impl Cache {
    pub fn open(project: &Project) -> Result<Self> {
        let folder = project.data_path("cache")?;
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(Self { folder })
    }

    pub fn instrument(
        &self,
        sources: &[(&Source, Mode)],
        progress: &dyn Progress,
    ) -> Result<Vec<Entry>> {
        let stored = fs::read(self.folder.join(INDEX)).unwrap_or_default();
        let index: Index = postcard::from_bytes(&stored).unwrap_or_default();
        progress.begin("Instrumenting", sources.len());
        let entries: io::Result<Vec<Entry>> = parsing(|| {
            let entries = sources
                .par_iter()
                .map(|&(source, mode)| self.entry(source, mode, &index));
            entries.inspect(|_| progress.step()).collect()
        })?;
        progress.end();

        let cannot_write = || format!("cannot write to {}", self.folder.display());
        let entries = entries.with_context(cannot_write)?;
        if entries.iter().any(|entry| entry.is_new) {
            self.write_index(index, &entries)
                .with_context(cannot_write)?;
        }
        Ok(entries)
    }

    fn entry(&self, source: &Source, mode: Mode, index: &Index) -> io::Result<Entry> {
        let extension = Path::new(source.path.as_str()).extension();
        let extension = extension.and_then(OsStr::to_str).unwrap_or_default();
        let described = [
            covlens_lang::VERSION,
            source.language.name(),
            extension,
            mode.name(),
        ]
        .map(str::as_bytes);
        let key = ContentHash::of_parts(described.into_iter().chain([&source.hash.0[..]]));
        if let Some(entry) = self.cached(key, index) {
            return Ok(entry);
        }
        let instrumented = covlens_lang::instrument(source.language, extension, &source.text, mode);
        self.write(&code_name(key), &instrumented.code)?;
        Ok(Entry {
            outline: Arc::new(PackedOutline::new(&instrumented.outline)),
            key,
            code_size: instrumented.code.len() as u64,
            is_new: true,
        })
    }

    /// `None` also where a crash has left the outline or the code cut short.
    fn cached(&self, key: ContentHash, index: &Index) -> Option<Entry> {
        let row = index.get(&key)?;
        let outline = PackedOutline::from_bytes(row.outline_hash, row.outline.to_vec())?;
        let code_size = fs::metadata(self.folder.join(code_name(key))).ok()?.len();
        (code_size == row.code_size).then(|| Entry {
            outline: Arc::new(outline),
            key,
            code_size,
            is_new: false,
        })
    }

    fn write_index<'a>(&self, mut index: Index<'a>, entries: &'a [Entry]) -> Result<()> {
        let present: HashSet<_> = self.files().map(|file| file.file_name()).collect();
        index.retain(|&key, _| present.contains(OsStr::new(&code_name(key))));
        for entry in entries {
            let row = IndexRow {
                code_size: entry.code_size,
                outline_hash: entry.outline.hash,
                outline: entry.outline.bytes(),
            };
            index.insert(entry.key, row);
        }
        Ok(self.write(INDEX, &postcard::to_stdvec(&index)?)?)
    }

    fn write(&self, name: &str, content: &[u8]) -> io::Result<()> {
        covlens_store::replace_file(&self.folder.join(name), content)
    }

    fn files(&self) -> impl Iterator<Item = fs::DirEntry> {
        fs::read_dir(&self.folder).into_iter().flatten().flatten()
    }

    /// Only to be called while no other run is going on. What cannot be removed does no harm.
    pub fn prune<'a>(&self, needed: impl Iterator<Item = &'a str>) {
        fn stem(name: &str) -> &str {
            name.split('.').next().unwrap_or_default()
        }
        let needed: HashSet<&str> = needed.map(stem).chain([INDEX]).collect();
        for file in self.files() {
            let age = || file.metadata().ok()?.modified().ok()?.elapsed().ok();
            if !needed.contains(stem(&file.file_name().to_string_lossy()))
                && age().is_some_and(|age| age > KEEP_UNUSED)
            {
                fs::remove_file(file.path()).ok();
            }
        }
    }
}
