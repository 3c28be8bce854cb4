//! Makes a copy of the project record itself. Cargo's settings there name wrappers for rustc and
//! rustdoc, which are scripts so that the copy needs no covlens.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::code::Code;
use super::{NAME, runtime};
use crate::runtime_files::RuntimeFile;
use crate::{Mirror, runtime_files};

const RUNTIME_FOLDER: &str = ".covlens-rust";
const SCRIPTS: &[RuntimeFile] = &[
    ("mirror/rustc", include_str!("runtime/mirror/rustc")),
    ("mirror/rustdoc", include_str!("runtime/mirror/rustdoc")),
];

pub fn instrument(mirror: &Mirror) -> Result<()> {
    let files = mirror.files.iter();
    for file in files.filter(|it| it.language == NAME && !it.slots.is_empty()) {
        let code = Code::read(file, mirror.cache_folder)?.text(&BTreeSet::new());
        replace(&file.path.under(mirror.folder), &code.text)?;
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
    replace(&mirror.folder.join(name), &settings.to_string())
}

/// The copy may be read-only, or missing if git ignores the original.
fn replace(copy: &Path, text: &str) -> Result<()> {
    fs::remove_file(copy).ok();
    fs::create_dir_all(copy.parent().unwrap_or(copy))?;
    Ok(fs::write(copy, text)?)
}
