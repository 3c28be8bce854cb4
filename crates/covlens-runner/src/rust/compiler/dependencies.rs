//! The file in which rustc lists what it has read, and by which Cargo knows when to build again.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::protocol::RUN_VARIABLE;

pub struct Dependencies {
    text: String,
}

fn spelt(path: &Path) -> String {
    path.to_string_lossy().replace(' ', "\\ ")
}

impl Dependencies {
    pub fn read(file: &Path) -> io::Result<Self> {
        let text = fs::read_to_string(file)?;
        Ok(Self { text })
    }

    /// Each has a rule of its own, with nothing after the colon.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let rules = self.text.lines().filter(|it| !it.starts_with('#'));
        rules.filter_map(|it| Some(it.strip_suffix(':')?.replace("\\ ", " ").into()))
    }

    pub fn move_folder(&mut self, from: &Path, to: &Path) {
        self.text = self.text.replace(&spelt(from), &spelt(to));
    }

    pub fn add(&mut self, files: &[PathBuf]) {
        let words: String = files.iter().map(|it| format!(" {}", spelt(it))).collect();
        let end = self.text.find('\n').unwrap_or(self.text.len());
        self.text.insert_str(end, &words);
    }

    /// It then depends on a value that the variable never has.
    pub fn build_every_time(&mut self) {
        self.text += &format!("\n# env-dep:{RUN_VARIABLE}=none\n");
    }

    pub fn write(&self, file: &Path) -> io::Result<()> {
        fs::write(file, &self.text)
    }
}
