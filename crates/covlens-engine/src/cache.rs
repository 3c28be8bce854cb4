//! Instruments sources, through a cache of outlines and code under `.covlens/cache/`.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use covlens_model::{ContentHash, Outline};
use rayon::prelude::*;

use crate::sources::Source;
use crate::{Progress, Project};

/// An entry that the current sources do not need is kept this long, for other branches and runs.
const KEEP_UNUSED: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub struct Cache {
    pub folder: PathBuf,
}

pub struct Entry {
    pub outline: Outline,
    /// The file in the cache that holds the code. Every file of an entry has the same stem.
    pub code: String,
}

impl Cache {
    pub fn open(project: &Project) -> Result<Self> {
        let folder = project.data_path("cache")?;
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(Self { folder })
    }

    pub fn instrument(&self, sources: &[Source], progress: &dyn Progress) -> Result<Vec<Entry>> {
        let pool = rayon::ThreadPoolBuilder::new()
            .stack_size(covlens_lang::STACK_BYTES)
            .build()?;
        progress.begin("Instrumenting", sources.len());
        let entries: io::Result<Vec<Entry>> = pool.install(|| {
            let entries = sources.par_iter().map(|source| self.entry(source));
            entries.inspect(|_| progress.step()).collect()
        });
        progress.end();
        entries.with_context(|| format!("cannot write to {}", self.folder.display()))
    }

    fn entry(&self, source: &Source) -> io::Result<Entry> {
        let extension = Path::new(source.path.as_str()).extension();
        let extension = extension.and_then(OsStr::to_str).unwrap_or_default();
        let described =
            [covlens_lang::VERSION, source.language.name(), extension].map(str::as_bytes);
        let key = ContentHash::of_parts(described.into_iter().chain([&source.hash.0[..]]));
        let code = format!("{key}.code");
        let outline_name = format!("{key}.outline");

        if let Some(outline) = self.cached_outline(&outline_name, &code) {
            return Ok(Entry { outline, code });
        }
        let instrumented = covlens_lang::instrument(source.language, extension, &source.text);
        self.write(&code, &instrumented.code)?;
        let described = (&instrumented.outline, instrumented.code.len() as u64);
        self.write(
            &outline_name,
            &postcard::to_stdvec(&described).map_err(io::Error::other)?,
        )?;
        Ok(Entry {
            outline: instrumented.outline,
            code,
        })
    }

    /// `None` also where a crash has left either file cut short.
    fn cached_outline(&self, outline_name: &str, code_name: &str) -> Option<Outline> {
        let bytes = fs::read(self.folder.join(outline_name)).ok()?;
        let (outline, code_size): (Outline, u64) = postcard::from_bytes(&bytes).ok()?;
        let is_whole = fs::metadata(self.folder.join(code_name)).ok()?.len() == code_size;
        (is_whole && outline.is_consistent()).then_some(outline)
    }

    fn write(&self, name: &str, content: &[u8]) -> io::Result<()> {
        let mut draft =
            tempfile::Builder::new().make_in(&self.folder, |it| fs::File::create_new(it))?;
        draft.write_all(content)?;
        draft.persist(self.folder.join(name))?;
        Ok(())
    }

    /// Only to be called while no other run is going on. What cannot be removed does no harm.
    pub fn prune<'a>(&self, needed: impl Iterator<Item = &'a str>) {
        let stem = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
        let needed: HashSet<String> = needed.map(stem).collect();
        for file in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let age = || file.metadata().ok()?.modified().ok()?.elapsed().ok();
            if !needed.contains(&stem(&file.file_name().to_string_lossy()))
                && age().is_some_and(|age| age > KEEP_UNUSED)
            {
                fs::remove_file(file.path()).ok();
            }
        }
    }
}
