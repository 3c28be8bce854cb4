//! `covlens instrument`, and the way back for what its mirror has logged.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use covlens_lang::Mode;
use covlens_model::Suite;
use covlens_runner::{LiveTarget, MIRROR_MARKER, Mirror, trace_log};
use covlens_store::archive;
use tempfile::TempDir;

use crate::cache::Cache;
use crate::draft::{Draft, measured_nothing};
use crate::live::{Deployment, LiveOptions};
use crate::{Progress, Project, RunOptions, scope, walking};

/// Under `.covlens/`: the record without hits, the files as the runner knows them, and the logs.
const STATE: &str = "mirror";
const RECORD: &str = "record";
const FILES: &str = "files.json";
/// Each mirror logs to a folder of its own in here. That name is in its runtime, so no result
/// cache can take its programs for those of the mirror before.
const HITS: &str = "hits";

pub struct Mirrored {
    pub sources: usize,
    pub skipped: Vec<covlens_model::Skipped>,
    pub warnings: BTreeSet<String>,
    /// How to build and run it.
    pub advice: Vec<&'static str>,
    /// Whether `import` will find hits in its own logs.
    pub has_logs: bool,
    /// The lane that it reports to, if it is live.
    pub page: Option<String>,
}

pub fn instrument(
    project: &Project,
    out: &Path,
    sources: Vec<String>,
    has_paths: bool,
    live: Option<&LiveOptions>,
    progress: &dyn Progress,
) -> Result<Mirrored> {
    let patterns = scope::patterns(
        project,
        &RunOptions {
            sources,
            ..RunOptions::default()
        },
    )?;
    let mut draft = Draft::instrument(project, patterns, Mode::of(has_paths), progress)?;
    let folder = claim(project, out)?;
    let deployed = live.map(|it| Deployment::of(project, &draft, it)?.register(project, it));
    let deployed = deployed.transpose()?;
    let target = live
        .zip(deployed.as_ref())
        .map(|(options, deployed)| LiveTarget {
            server: options.server.address(),
            token: &deployed.token,
        });
    let state = project.data_path(STATE)?;
    let write = || {
        copy_project(&project.root, &folder)?;
        if state.exists() {
            fs::remove_dir_all(&state)?;
        }
        fs::create_dir_all(state.join(HITS))?;
        let run_folder = TempDir::with_prefix_in("run-", state.join(HITS))?.keep();
        Mirror {
            folder: &folder,
            root: &project.root,
            cache_folder: &Cache::open(project)?.folder,
            run_folder: &run_folder,
            files: &draft.files,
            live: target.as_ref(),
        }
        .instrument()?;
        if target.is_some() {
            return Ok(());
        }
        fs::write(state.join(FILES), serde_json::to_vec(&draft.files)?)?;
        archive::write(&state.join(RECORD), &draft.record, &draft.texts)
    };
    write().with_context(|| format!("cannot write the mirror in {}", out.display()))?;
    if target.is_some() {
        draft
            .warnings
            .extend(covlens_runner::without_agent(&draft.files).map(|language| {
                format!("{language} in a mirror reports only under `covlens run --server`")
            }));
    }
    let advice = covlens_runner::mirror_advice(&draft.files, live.is_some());
    Ok(Mirrored {
        advice: advice.collect(),
        page: target
            .zip(deployed.as_ref())
            .map(|(to, it)| format!("{}{}", to.server, it.page)),
        sources: draft.files.len(),
        has_logs: !covlens_runner::are_only_for_mirrors(&draft.files),
        skipped: draft.record.skipped(),
        warnings: draft.warnings,
    })
}

/// Makes `out` an empty mirror. Only an earlier mirror is ever cleared for that.
fn claim(project: &Project, out: &Path) -> Result<PathBuf> {
    let name = out.display();
    fs::create_dir_all(out).with_context(|| format!("cannot create {name}"))?;
    let folder = out.canonicalize()?;
    ensure!(
        !project.root.starts_with(&folder),
        "{name} holds the project itself; choose another folder"
    );
    if folder.join(MIRROR_MARKER).exists() {
        fs::remove_dir_all(&folder)?;
        fs::create_dir(&folder)?;
    }
    let is_empty = fs::read_dir(&folder)?.next().is_none();
    ensure!(
        is_empty,
        "{name} is not empty, and is no earlier mirror; choose another folder"
    );
    fs::write(
        folder.join(MIRROR_MARKER),
        "covlens replaces this folder whole.\n",
    )?;
    Ok(folder)
}

fn copy_project(root: &Path, mirror: &Path) -> Result<()> {
    let left_out = |folder: &Path| {
        [".git", ".covlens"]
            .iter()
            .any(|name| folder.ends_with(name))
            || folder.join(MIRROR_MARKER).exists()
            || folder.ends_with("node_modules")
            || walking::is_installed_or_built(folder)
    };
    let mut walk = walking::respecting_gitignore(root);
    walk.hidden(false)
        .filter_entry(move |entry| !left_out(entry.path()));
    for entry in walk.build() {
        let entry = entry?;
        let original = entry.path();
        let copy = mirror.join(original.strip_prefix(root)?);
        if entry.path_is_symlink() {
            covlens_system::symlink(fs::read_link(original)?, copy)?;
        } else if original.is_file() {
            fs::copy(original, copy)?;
        } else if original.is_dir() {
            fs::create_dir_all(&copy)?;
            let installed = original.join("node_modules");
            if installed.is_dir() {
                covlens_system::symlink(installed, copy.join("node_modules"))?;
            }
        }
    }
    Ok(())
}

pub fn has_mirror(project: &Project) -> bool {
    project
        .data_path(STATE)
        .is_ok_and(|it| it.join(RECORD).exists())
}

/// Reads logs from `folder`: the mirror itself, or the place that `COVLENS_RUN` named.
pub fn read_logs(project: &Project, folder: &Path) -> Result<Draft> {
    let draft = without_hits(project, "a folder")?;
    let mut run_folder = folder.to_owned();
    if folder.join(MIRROR_MARKER).exists() {
        let own = fs::read_dir(project.data_path(STATE)?.join(HITS))?.next();
        run_folder = own.context("its logs have been removed")??.path();
    }
    with_hits(project, draft, &run_folder)
}

pub fn read_trace_log(project: &Project, path: &Path) -> Result<Draft> {
    let (mut draft, run_folder) = (without_hits(project, "a trace log")?, TempDir::new()?);
    let warnings = trace_log::split(File::open(path)?, &draft.files, run_folder.path())?;
    draft.warnings.extend(warnings);
    with_hits(project, draft, run_folder.path())
}

fn without_hits(project: &Project, given: &str) -> Result<Draft> {
    let state = project.data_path(STATE)?;
    let file = File::open(state.join(RECORD)).with_context(|| {
        format!("it is {given}, and this project has no mirror that logs; see `covlens instrument`")
    })?;
    let (record, texts) = archive::read(BufReader::new(file))?;
    Ok(Draft {
        record,
        files: serde_json::from_slice(&fs::read(state.join(FILES))?)?,
        texts,
        warnings: BTreeSet::new(),
    })
}

fn with_hits(project: &Project, mut draft: Draft, run_folder: &Path) -> Result<Draft> {
    let observed = Mirror {
        folder: run_folder,
        root: &project.root,
        cache_folder: &Cache::open(project)?.folder,
        run_folder,
        files: &draft.files,
        live: None,
    }
    .gather()?;
    if measured_nothing(&observed) {
        let advice = covlens_runner::mirror_advice(&draft.files, false);
        let advice = String::from_iter(advice.map(|it| format!(". {it}")));
        bail!("nothing was logged there; build the mirror and run the result first{advice}");
    }
    draft.add(project, &Suite::default(), observed);
    draft.record.gather_reached();
    Ok(draft)
}
