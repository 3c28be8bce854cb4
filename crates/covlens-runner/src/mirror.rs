//! A copy of the project that records itself, for builds that no runtime can get into.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};
use covlens_model::ProjectPath;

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

    /// The sources of this language that get probes.
    pub(crate) fn probed(&self, language: &str) -> impl Iterator<Item = &ProbedFile> {
        self.files
            .iter()
            .filter(move |it| it.is_probed_in(language))
    }

    /// Takes the place of a source's plain copy. A script stays executable.
    pub(crate) fn write_source(&self, path: &ProjectPath, content: &[u8]) -> Result<()> {
        self.write(Path::new(path.as_str()), content)?;
        if let Ok(original) = path.under(self.root).metadata() {
            fs::set_permissions(path.under(self.folder), original.permissions())?;
        }
        Ok(())
    }

    /// `path` starts at the mirror's top. What is there may be read-only, missing if git ignores
    /// it, or a link to one of the user's own files or folders, which must not be written through.
    pub(crate) fn write(&self, path: &Path, content: &[u8]) -> Result<()> {
        let write = || {
            let mut place = self.folder.to_owned();
            for name in path {
                make_real_folder(&place)?;
                place.push(name);
            }
            fs::remove_file(&place).ok();
            fs::write(place, content)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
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

/// A link to a folder becomes a folder of links.
fn make_real_folder(folder: &Path) -> io::Result<()> {
    if !folder.is_symlink() {
        return fs::create_dir_all(folder);
    }
    let entries = folder.canonicalize().and_then(fs::read_dir);
    fs::remove_file(folder)?;
    fs::create_dir(folder)?;
    for entry in entries.into_iter().flatten() {
        let entry = entry?;
        covlens_system::symlink(entry.path(), folder.join(entry.file_name()))?;
    }
    Ok(())
}
