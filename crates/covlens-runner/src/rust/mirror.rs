//! Makes a copy of the project record itself. Cargo's settings there name wrappers for rustc and
//! rustdoc, which are scripts so that the copy needs no covlens.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::code::Code;
use super::{NAME, runtime};
use crate::runtime_files::{RuntimeFile, runtime_file};
use crate::{Mirror, runtime_files};

const RUNTIME_FOLDER: &str = ".covlens-rust";
const SCRIPTS: &[RuntimeFile] = &[
    runtime_file!("mirror/rustc"),
    runtime_file!("mirror/rustdoc"),
];

pub fn instrument(mirror: &Mirror) -> Result<()> {
    for file in mirror.probed(NAME) {
        let code = Code::read(file, mirror.cache_folder)?.text(&BTreeSet::new());
        mirror.write_source(&file.path, code.text.as_bytes())?;
    }
    let folder = mirror.folder.join(RUNTIME_FOLDER);
    runtime_files::write(&folder, runtime::PROBES)?;
    fs::write(
        folder.join("run"),
        mirror.run_folder.as_os_str().as_encoded_bytes(),
    )?;
    runtime_files::write(&folder, SCRIPTS)?;
    for (script, _) in SCRIPTS {
        covlens_system::make_executable(&folder.join(script))?;
    }
    name_scripts(mirror)
}

fn name_scripts(mirror: &Mirror) -> Result<()> {
    let names = [".cargo/config", ".cargo/config.toml"];
    let name = names.into_iter().find(|it| mirror.root.join(it).exists());
    let name = name.unwrap_or(names[1]);
    let own = fs::read_to_string(mirror.root.join(name)).unwrap_or_default();
    let mut settings: toml::Table = own.parse().with_context(|| format!("cannot read {name}"))?;
    let build = settings.entry("build").or_insert(toml::Table::new().into());
    let build = build.as_table_mut().context("`build` is no table")?;
    for (setting, (script, _)) in ["rustc-wrapper", "rustdoc"].into_iter().zip(SCRIPTS) {
        build.insert(
            setting.to_owned(),
            format!("{RUNTIME_FOLDER}/{script}").into(),
        );
    }
    mirror.write(Path::new(name), settings.to_string().as_bytes())
}
