//! What was known about this program when it was built. That is in a file beside it.

use std::path::PathBuf;
use std::{env, fs};

pub struct Label {
    /// The start of its tests' ids.
    pub name: String,
    /// Where the paths of its sources start from.
    pub base: PathBuf,
    /// The files that all its tests depend on, besides the sources.
    pub inputs: Vec<PathBuf>,
}

impl Label {
    pub fn read() -> Self {
        let program = env::current_exe().unwrap_or_default();
        let text = fs::read_to_string(program.with_extension("covlens")).unwrap_or_default();
        let mut fields = text.split_terminator('\0');
        let own_name = program.file_name().unwrap_or_default().to_string_lossy();
        Self {
            name: fields.next().unwrap_or(&own_name).to_owned(),
            base: (fields.next().map(PathBuf::from))
                .unwrap_or(env::current_dir().unwrap_or_default()),
            inputs: fields.map(PathBuf::from).collect(),
        }
    }
}
