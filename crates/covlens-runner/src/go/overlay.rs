//! Writes the overlay, and points the go command at it.
//!
//! Go's build cache goes by the content of overlaid files, so they can lie in a temporary folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use covlens_model::ContentHash;
use serde::{Deserialize, Serialize};

use super::installation::{Installation, is_go};
use super::runtime::{self, HOOKS, HOST_PACKAGE, Settings};
use super::sources::{self, Probes};
use super::{flags, tools};
use crate::launch::{Launch, with_first};
use crate::unix;

#[derive(Default, Serialize, Deserialize)]
struct Overlay {
    #[serde(rename = "Replace", default)]
    replace: BTreeMap<PathBuf, PathBuf>,
}

pub fn install(launch: &mut Launch) -> Result<()> {
    let job = launch.job;
    let Some(go) = Installation::find(launch).filter(|go| !go.is_in_module_cache(job.root)) else {
        return Ok(());
    };
    let mut go_flags = flags::split(&go.flags);
    let mut overlay = match flags::take(&mut go_flags, "overlay") {
        Some(path) => users_overlay(job.working_folder, &path)?,
        None => Overlay::default(),
    };
    let folder = launch.temporary_folder()?;
    let (sources, capacity) = sources::lay_out(job.files, job.cache_folder);

    let mut plan = tools::Plan {
        root: job.root.to_owned(),
        sources: BTreeMap::new(),
    };
    let linked_root = root_as_the_shell_spells_it(job.root);
    for source in sources {
        let original = source.path.under(job.root);
        if overlay.replace.contains_key(&original) {
            tools::report_unobserved(job.run_folder, &source.path, "an overlay replaces it")?;
            continue;
        }
        let text = source.text(HOST_PACKAGE, Probes::Included)?;
        let copy = overlay.add(&folder, original, &text)?;
        let alias = linked_root.iter().map(|root| source.path.under(root));
        overlay.replace.extend(alias.map(|it| (it, copy.clone())));
        plan.sources.insert(copy, source);
    }

    let library = root_that_can_be_overlaid(launch, &go)?.join("src");
    for (path, text) in runtime_files(launch, &library, capacity)? {
        overlay.add(&folder, library.join(path), text.as_bytes())?;
    }
    let overlay_path = folder.join("overlay.json");
    fs::write(&overlay_path, serde_json::to_vec(&overlay)?)?;

    let wrapper = tools::install(&folder, &plan, flags::take(&mut go_flags, "toolexec"))?;
    go_flags.push(format!("-overlay={}", overlay_path.display()));
    go_flags.push(format!("-toolexec={wrapper}"));
    let go_flags: Result<Vec<_>> = go_flags.iter().map(|flag| flags::quoted(flag)).collect();
    launch.set_var("GOFLAGS", go_flags?.join(" "));
    Ok(())
}

fn runtime_files(launch: &Launch, library: &Path, capacity: u32) -> Result<Vec<runtime::GoFile>> {
    let settings = Settings {
        capacity,
        counting: launch.job.counts,
        default_folder: "",
    };
    let mut files = runtime::probes(HOST_PACKAGE, &settings);
    for hooks in &HOOKS {
        match hooks.apply(library) {
            Some(changed) => files.extend(changed),
            None => {
                let (package, loss) = (hooks.package, hooks.purpose);
                let note = format!("covlens does not know this Go's {package} package, so {loss}");
                tools::report_note(launch.job.run_folder, &note)?;
            }
        }
    }
    Ok(files)
}

impl Overlay {
    fn add(&mut self, folder: &Path, original: PathBuf, text: &[u8]) -> Result<PathBuf> {
        let copy = folder.join(format!("{}.go", self.replace.len()));
        fs::write(&copy, text)?;
        self.replace.insert(original, copy.clone());
        Ok(copy)
    }
}

fn users_overlay(working_folder: &Path, path: &str) -> Result<Overlay> {
    let read = || {
        anyhow::Ok(serde_json::from_slice(&fs::read(
            working_folder.join(path),
        )?)?)
    };
    let overlay: Overlay = read().with_context(|| format!("cannot read {path}, from GOFLAGS"))?;
    let entries = overlay.replace.into_iter();
    let entries = entries.map(|(original, copy)| (working_folder.join(original), copy));
    Ok(Overlay {
        replace: entries.collect(),
    })
}

/// Go names files by way of `PWD`, which may lead through a symbolic link.
fn root_as_the_shell_spells_it(root: &Path) -> Option<PathBuf> {
    let working_folder = PathBuf::from(env::var_os("PWD")?);
    let mut ancestors = working_folder.ancestors();
    let spelled = ancestors.find_map(|folder| {
        let below = root.strip_prefix(folder.canonicalize().ok()?).ok()?;
        Some(folder.join(below))
    });
    spelled.filter(|spelled| spelled != root)
}

/// A toolchain that Go fetched lies in the module cache, so the command gets it by another name.
fn root_that_can_be_overlaid(launch: &mut Launch, go: &Installation) -> Result<PathBuf> {
    if !go.is_in_module_cache(&go.root) {
        return Ok(go.root.clone());
    }
    let name = ContentHash::of(go.root.as_os_str().as_encoded_bytes());
    let link = launch.job.cache_folder.join(format!("{name}.goroot"));
    if let Err(error) = unix::symlink(&go.root, &link)
        && !link.exists()
    {
        return Err(error.into());
    }
    launch.set_var("GOROOT", &link);
    launch.set_var("PATH", with_first(&link.join("bin"), launch.var("PATH")));
    if is_go(&launch.command[0]) {
        launch.command[0] = link.join("bin/go").into();
    }
    Ok(link)
}
