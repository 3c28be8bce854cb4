//! Derives the instrumenters' version from their source and parsers, so that no cache outlives a change to it.

use std::path::Path;
use std::{fs, io};

fn hash_tree(path: &Path, hasher: &mut blake3::Hasher) -> io::Result<()> {
    if path.is_file() {
        hasher.update(&fs::read(path)?);
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    entries
        .iter()
        .try_for_each(|entry| hash_tree(&entry.path(), hasher))
}

fn main() -> io::Result<()> {
    let mut hasher = blake3::Hasher::new();
    let model = ["facts", "flow", "outline", "packed", "totals"]
        .map(|it| format!("../covlens-model/src/{it}.rs"));
    for path in model
        .iter()
        .map(String::as_str)
        .chain(["src", "../../Cargo.lock"])
    {
        println!("cargo::rerun-if-changed={path}");
        hash_tree(Path::new(path), &mut hasher)?;
    }
    println!(
        "cargo::rustc-env=INSTRUMENTER_VERSION={}",
        hasher.finalize()
    );
    Ok(())
}
