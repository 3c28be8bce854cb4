//! The file beside a test program or a library that says what was known when it was built.
//!
//! Its fields end with NUL: the start of its tests' ids, the folder that rustc ran in, and then the
//! project's files besides sources that it depends on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const EXTENSION: &str = "covlens";

pub fn write(product: &Path, name: &str, inputs: &BTreeSet<PathBuf>) -> io::Result<()> {
    let paths = [env::current_dir()?]
        .into_iter()
        .chain(inputs.iter().cloned());
    let paths: String = paths.map(|it| format!("{}\0", it.display())).collect();
    fs::write(
        product.with_extension(EXTENSION),
        format!("{name}\0{paths}"),
    )
}

/// Only the project's own libraries have a label.
pub fn exists(library: &Path) -> bool {
    library.with_extension(EXTENSION).exists()
}

pub fn inputs(library: &Path) -> Vec<PathBuf> {
    let text = fs::read_to_string(library.with_extension(EXTENSION)).unwrap_or_default();
    text.split_terminator('\0')
        .skip(2)
        .map(PathBuf::from)
        .collect()
}
