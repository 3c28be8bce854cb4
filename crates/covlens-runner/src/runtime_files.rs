//! Unpacks a runtime from the binary.
//!
//! It goes to the user's cache folder, not under `.covlens/`, where a linter or a test runner
//! that searches the project would find it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result};
use covlens_model::ContentHash;
use tempfile::TempDir;

use crate::launch::Launch;

/// A path within the runtime's folder, and the file's text.
pub type RuntimeFile = (&'static str, &'static str);

/// A file in the folder `runtime` beside the caller. With two arguments, it goes by its name alone.
macro_rules! runtime_file {
    ($path:literal) => {
        ($path, include_str!(concat!("runtime/", $path)))
    };
    ($folder:literal, $name:literal) => {
        (
            $name,
            include_str!(concat!("runtime/", $folder, "/", $name)),
        )
    };
}
pub(crate) use runtime_file;

/// Returns a folder that holds `files`. Its name is a hash of them.
pub fn unpack(launch: &mut Launch, files: &[RuntimeFile]) -> Result<PathBuf> {
    let parts = files.iter().flat_map(|(path, text)| [path, text]);
    let name = ContentHash::of_parts(parts.map(|part| part.as_bytes())).to_string();
    if let Some(Ok(folder)) = user_cache().map(|cache| unpack_in(&cache, &name, files)) {
        return Ok(folder);
    }
    // Containers often run with no home to write to.
    unpack_in(&launch.temporary_folder()?, &name, files).context("cannot unpack the runtime")
}

pub fn write(folder: &Path, files: &[RuntimeFile]) -> io::Result<()> {
    for (path, text) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)?;
    }
    Ok(())
}

fn user_cache() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let cache = chosen.or_else(|| Some(env::home_dir()?.join(".cache")))?;
    let fits_in_search_path = cache.is_absolute() && env::join_paths([&cache]).is_ok();
    fits_in_search_path.then(|| cache.join("covlens"))
}

fn unpack_in(parent: &Path, name: &str, files: &[RuntimeFile]) -> io::Result<PathBuf> {
    let folder = parent.join(name);
    if !folder.exists() {
        fs::create_dir_all(parent)?;
        let draft = TempDir::new_in(parent)?;
        write(&draft.path().join(name), files)?;
        // If this fails because another run got there first, its copy is as good.
        fs::rename(draft.path().join(name), &folder).ok();
    }
    for (path, _) in files {
        fs::metadata(folder.join(path))?;
    }
    Ok(folder)
}
