//! A copy of the project that records itself, for builds that no runtime can get into.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::protocol::{self, Observed};
use crate::{Job, ProbedFile, Toolchain, toolchains_for};

/// A file that only the top folder of a mirror holds.
pub const MIRROR_MARKER: &str = ".covlens-mirror";

pub struct Mirror<'a> {
    pub folder: &'a Path,
    pub root: &'a Path,
    pub cache_folder: &'a Path,
    /// Holds a manifest. Programs built from the mirror log here unless `COVLENS_RUN` is set.
    pub run_folder: &'a Path,
    pub files: &'a [ProbedFile],
    /// With it, programs that have an agent report there, and log nothing.
    pub live: Option<&'a LiveTarget<'a>>,
}

pub struct LiveTarget<'a> {
    pub server: &'a str,
    pub token: &'a str,
}

/// The languages among `files` whose mirrors cannot report to the server by themselves.
pub fn without_agent(files: &[ProbedFile]) -> impl Iterator<Item = &'static str> {
    let toolchains = toolchains_for(files).filter(|it| !it.has_agent());
    toolchains.map(|it| it.name())
}

/// For the languages among `files` whose hits are not in the mirror's own logs.
pub fn mirror_advice(files: &[ProbedFile], is_live: bool) -> impl Iterator<Item = &'static str> {
    let toolchains = toolchains_for(files).filter(move |it| !(is_live && it.has_agent()));
    toolchains.filter_map(|it| it.mirror_advice())
}

/// Whether no run of a command could record any of them.
pub fn are_only_for_mirrors(files: &[ProbedFile]) -> bool {
    toolchains_for(files).all(|it| it.mirror_advice().is_some())
}

static NO_VARIABLES: BTreeMap<String, String> = BTreeMap::new();

impl Mirror<'_> {
    /// Turns a plain copy in `folder` into an instrumented one.
    pub fn instrument(&self) -> Result<()> {
        fs::create_dir_all(self.run_folder)?;
        protocol::write_manifest(&self.job())?;
        toolchains_for(self.files).try_for_each(|toolchain| toolchain.instrument_mirror(self))
    }

    /// What the programs that logged to `run_folder` have seen.
    pub fn gather(&self) -> Result<Observed> {
        let mut observed = protocol::gather(&self.job())?;
        let has_logged = |it: &&dyn Toolchain| observed.runtimes.contains(it.name());
        let silent = toolchains_for(self.files).filter(|it| !has_logged(it));
        for toolchain in Vec::from_iter(silent.filter(|it| it.mirror_advice().is_some())) {
            let reason = "its hits are not in the mirror's logs";
            observed.note_unobserved(self.files, toolchain.name(), reason);
        }
        Ok(observed)
    }

    /// The copy that is there may be read-only or a link, and is missing if git ignores it.
    pub(crate) fn write(&self, path: &Path, content: &[u8]) -> Result<()> {
        fs::remove_file(path).ok();
        fs::create_dir_all(path.parent().unwrap_or(self.folder))?;
        Ok(fs::write(path, content)?)
    }

    fn job(&self) -> Job<'_> {
        Job {
            purpose: crate::Purpose::Recording,
            prints_to_stderr: false,
            root: self.root,
            working_folder: self.folder,
            cache_folder: self.cache_folder,
            run_folder: self.run_folder,
            files: self.files,
            counts: false,
            keep_parallel: false,
            skipping: None,
            known_runtimes: None,
            live: None,
            command: &[],
            env: &NO_VARIABLES,
        }
    }
}
