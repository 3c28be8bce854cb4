//! Follows the logs of a command while its processes write them.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Tail {
    /// Each with the start of a line that is not whole yet.
    logs: HashMap<PathBuf, (File, Vec<u8>)>,
}

impl Tail {
    pub fn has_logs(&self) -> bool {
        !self.logs.is_empty()
    }

    /// The whole lines that any log has gained since the last call.
    pub fn read_on(&mut self, run_folder: &Path) -> io::Result<String> {
        for entry in fs::read_dir(run_folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|it| it == "log")
                && !self.logs.contains_key(&path)
                && let Ok(file) = File::open(&path)
            {
                self.logs.insert(path, (file, Vec::new()));
            }
        }
        let mut lines = Vec::new();
        for (file, unread) in self.logs.values_mut() {
            file.read_to_end(unread)?;
            let last_end = memchr::memrchr(b'\n', unread);
            lines.extend(unread.drain(..last_end.map_or(0, |it| it + 1)));
        }
        Ok(String::from_utf8_lossy(&lines).into_owned())
    }
}
