//! A stand-in for the project's folder, in which some files have other text.
//!
//! The folders on the way to those are real. All else is a link to the original, so `mod`,
//! `#[path]` and `include_str!` find what they would there.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub struct Shadow {
    pub folder: PathBuf,
    /// The folder that it stands for.
    pub top: PathBuf,
}

impl Shadow {
    /// A project may be a part of a workspace or repository, and use files from there.
    pub fn new(folder: PathBuf, root: &Path) -> Self {
        let is_landmark = |it: &&Path| it.join("Cargo.toml").exists() || it.join(".git").exists();
        let top = root
            .ancestors()
            .filter(is_landmark)
            .last()
            .unwrap_or(root)
            .to_owned();
        Self { folder, top }
    }

    /// `None` for a path that it does not stand for.
    pub fn place_of(&self, original: &Path) -> Option<PathBuf> {
        Some(self.folder.join(original.strip_prefix(&self.top).ok()?))
    }

    pub fn original_of(&self, path: &Path) -> PathBuf {
        let within = path.strip_prefix(&self.folder);
        within.map_or_else(|_| path.to_owned(), |it| self.top.join(it))
    }

    /// `start` is the crate's first file. `texts` go by the originals' absolute paths.
    pub fn fill(&self, start: &Path, texts: &[(PathBuf, &str)]) -> io::Result<()> {
        self.clear();
        let files = texts.iter().map(|(path, _)| &**path).chain([start]);
        let folders: BTreeSet<&Path> = files.flat_map(|it| it.ancestors().skip(1)).collect();
        let mut real = folders.clone();
        real.extend(texts.iter().map(|(path, _)| &**path));
        for folder in folders {
            let Some(place) = self.place_of(folder) else {
                continue;
            };
            fs::create_dir_all(&place)?;
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                if !real.contains(&*entry.path()) {
                    covlens_system::symlink(entry.path(), place.join(entry.file_name()))?;
                }
            }
        }
        for (path, text) in texts {
            // It is made anew, so nothing can be written through a link.
            let mut file = fs::File::create_new(self.place_of(path).unwrap_or_default())?;
            io::Write::write_all(&mut file, text.as_bytes())?;
        }
        Ok(())
    }

    fn clear(&self) {
        fs::remove_dir_all(&self.folder).ok();
    }
}

impl Drop for Shadow {
    fn drop(&mut self) {
        self.clear();
    }
}
