//! `.covlens/site/`, which is replaced only once the new site is whole.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use covlens_site::{FOLDERS, FRONT_PAGE, Material};

use crate::Project;

/// Returns the path of the front page.
pub fn write(project: &Project, material: &Material) -> Result<PathBuf> {
    let (site, draft) = (project.data_path("site")?, project.data_path("site.draft")?);
    let replace = || {
        let lock = File::create(project.data_path("site.lock")?)?;
        lock.lock()?;
        remove(&draft)?;
        for folder in FOLDERS {
            fs::create_dir_all(draft.join(folder))?;
        }
        covlens_site::build(material, &|path, bytes| {
            Ok(fs::write(draft.join(path), bytes)?)
        })?;
        remove(&site)?;
        anyhow::Ok(fs::rename(&draft, &site)?)
    };
    replace().with_context(|| format!("cannot write the site to {}", site.display()))?;
    Ok(site.join(FRONT_PAGE))
}

/// Of a symbolic link, only the link goes.
fn remove(folder: &Path) -> std::io::Result<()> {
    match folder.symlink_metadata() {
        Ok(_) => fs::remove_dir_all(folder),
        Err(_) => Ok(()),
    }
}
