//! Makes a copy of the project record itself, with the probes as a package of each module.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::runtime::{self, Settings};
use super::sources::{self, Probes};
use super::{live, modules};
use crate::Mirror;
use crate::protocol::side_log;

pub const PACKAGE_FOLDER: &str = "covlensruntime";

pub fn instrument(mirror: &Mirror) -> Result<()> {
    let (sources, capacity) = sources::lay_out(mirror.files, mirror.cache_folder);
    let settings = Settings {
        capacity,
        counting: false,
        default_folder: match mirror.live {
            Some(_) => "",
            None => (mirror.run_folder.to_str()).context("the path is not Unicode")?,
        },
    };
    let probes = mirror.live.map_or(Probes::Included, |_| Probes::Live);

    let mut import_paths = BTreeMap::new();
    for source in &sources {
        let Some(module) = modules::module_of(mirror.folder, Path::new(source.path.as_str()))
        else {
            side_log::unobserved(mirror.run_folder, &source.path, "it is in no Go module")?;
            continue;
        };
        if !import_paths.contains_key(module) {
            import_paths.insert(module, add_runtime(&mirror.folder.join(module), &settings)?);
        }
        let text = source.text(&import_paths[module], probes)?;
        mirror.write_source(&source.path, &text)?;
    }
    match mirror.live {
        Some(target) => live::add_agents(mirror.folder, target, &sources, &import_paths),
        None => Ok(()),
    }
}

/// Returns the runtime's import path.
fn add_runtime(module: &Path, settings: &Settings) -> Result<String> {
    let module_file = module.join("go.mod");
    let name = modules::module_path(&module_file);
    let name = name.with_context(|| format!("{} names no module", module_file.display()))?;
    fs::create_dir_all(module.join(PACKAGE_FOLDER))?;
    for (path, text) in runtime::probes(PACKAGE_FOLDER, settings) {
        fs::write(module.join(path), text)?;
    }
    Ok(format!("{name}/{PACKAGE_FOLDER}"))
}
