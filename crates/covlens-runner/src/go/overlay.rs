//! Writes the overlay for one Go installation, and the variables that point it there.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use covlens_model::ContentHash;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::installation::Installation;
use super::mutation::programs;
use super::plan::Plan;
use super::runtime::{self, GoFile, HOOKS, HOST_PACKAGE, Settings};
use super::{flags, tools};
use crate::launch::Content;
use crate::protocol::side_log;

#[derive(Default, Serialize, Deserialize)]
struct Overlay {
    #[serde(rename = "Replace", default)]
    replace: BTreeMap<PathBuf, PathBuf>,
}

pub struct Setup {
    pub variables: Vec<(&'static str, OsString)>,
    /// Where the go command has to be taken from, if not from where it was.
    pub programs: Option<PathBuf>,
}

pub fn set_up(plan: &Plan, go: &Installation, working_folder: &Path) -> Result<Setup> {
    let mut setup = Setup {
        variables: Vec::new(),
        programs: None,
    };
    let mut go_root = go.root.clone();
    if go.is_in_module_cache(&go.root) {
        go_root = link_to(&go.root, &plan.cache_folder)?;
        setup.variables.push(("GOROOT", go_root.clone().into()));
        setup.programs = Some(go_root.join("bin"));
    }

    let mut go_flags = flags::split(&go.flags);
    let mut overlay = match flags::take(&mut go_flags, "overlay") {
        Some(path) => Overlay::of_user(working_folder, &path)?,
        None => Overlay::default(),
    };
    overlay.add_sources(plan)?;
    let folder = TempDir::new_in(&plan.folder)?.keep();
    overlay.add_runtime(plan, &go_root.join("src"), &folder)?;
    let overlay_path = folder.join("overlay.json");
    fs::write(&overlay_path, serde_json::to_vec(&overlay)?)?;

    let users_wrapper = flags::take(&mut go_flags, "toolexec");
    if let Some(wrapper) = users_wrapper.filter(|it| !it.contains(tools::SHIM_NAME)) {
        let variable = (tools::USERS_WRAPPER_VARIABLE, wrapper.into());
        setup.variables.push(variable);
    }
    let wrapper = flags::quoted(&plan.folder.join(tools::SHIM_NAME).to_string_lossy())?;
    go_flags.push(format!("-overlay={}", overlay_path.display()));
    go_flags.push(format!("-toolexec={wrapper}"));
    if plan.content == Content::Switches && !go_flags.iter().any(|it| flags::is_named(it, "exec")) {
        let starter = flags::quoted(&plan.folder.join(programs::SHIM_NAME).to_string_lossy())?;
        go_flags.push(format!("-exec={starter}"));
    }
    setup
        .variables
        .push(("GOFLAGS", flags::join(&go_flags)?.into()));
    Ok(setup)
}

pub fn flags_without_ours(go: &Installation) -> Result<String> {
    let mut go_flags = flags::split(&go.flags);
    if go.flags.contains(tools::SHIM_NAME) {
        flags::take(&mut go_flags, "overlay");
        flags::take(&mut go_flags, "toolexec");
    }
    flags::join(&go_flags)
}

/// For a tool that go has started: the copy of each standard file that we add or change.
pub fn runtime_copies(plan: &Plan) -> BTreeMap<PathBuf, PathBuf> {
    let mut go_flags = flags::split(&env::var("GOFLAGS").unwrap_or_default());
    let path = flags::take(&mut go_flags, "overlay").unwrap_or_default();
    let mut copies = Overlay::read(Path::new(&path)).unwrap_or_default().replace;
    copies.retain(|_, copy| copy.starts_with(&plan.folder) && !plan.sources.contains_key(copy));
    copies
}

impl Overlay {
    fn read(file: &Path) -> Result<Self> {
        Ok(serde_json::from_slice(&fs::read(file)?)?)
    }

    /// Without the entries that we added earlier.
    fn of_user(working_folder: &Path, path: &str) -> Result<Self> {
        let file = working_folder.join(path);
        let overlay =
            Self::read(&file).with_context(|| format!("cannot read {path}, from GOFLAGS"))?;
        let our_folder = file.ancestors().nth(2).filter(|it| Plan::is_in(it));
        let entries = (overlay.replace.into_iter())
            .filter(|(_, copy)| !our_folder.is_some_and(|ours| copy.starts_with(ours)))
            .map(|(original, copy)| (working_folder.join(original), copy));
        Ok(Self {
            replace: entries.collect(),
        })
    }

    fn add_sources(&mut self, plan: &Plan) -> Result<()> {
        for (copy, source) in &plan.sources {
            if self.replace.contains_key(&source.path.under(&plan.root)) {
                side_log::unobserved(&plan.run_folder, &source.path, "an overlay replaces it")?;
            } else if source.has_changed(&plan.root) {
                side_log::unobserved(&plan.run_folder, &source.path, "it changed during the run")?;
            } else {
                for root in [&plan.root].into_iter().chain(&plan.linked_root) {
                    self.replace.insert(source.path.under(root), copy.clone());
                }
            }
        }
        Ok(())
    }

    fn add_runtime(&mut self, plan: &Plan, library: &Path, folder: &Path) -> Result<()> {
        for (number, (path, text)) in runtime_files(plan, library)?.into_iter().enumerate() {
            let copy = folder.join(format!("_{number}.go"));
            fs::write(&copy, text)?;
            self.replace.insert(library.join(path), copy);
        }
        Ok(())
    }
}

fn runtime_files(plan: &Plan, library: &Path) -> Result<Vec<GoFile>> {
    let settings = Settings {
        capacity: plan.capacity,
        counting: plan.counting,
        default_folder: "",
    };
    let mut files = runtime::probes(HOST_PACKAGE, &settings);
    files.extend(runtime::switches());
    for hooks in &HOOKS {
        match hooks.apply(library) {
            Some(changed) => files.extend(changed),
            None => {
                let (package, loss) = (hooks.package, hooks.loss);
                let note = format!("covlens does not know this Go's {package} package, so {loss}");
                side_log::note(&plan.run_folder, &note)?;
            }
        }
    }
    Ok(files)
}

/// A toolchain that Go fetched lies in the module cache, so it needs another name.
fn link_to(go_root: &Path, cache_folder: &Path) -> Result<PathBuf> {
    let name = ContentHash::of(go_root.as_os_str().as_encoded_bytes());
    let link = cache_folder.join(format!("{name}.goroot"));
    match covlens_system::symlink(go_root, &link) {
        Err(error) if !link.exists() => Err(error.into()),
        _ => Ok(link),
    }
}
