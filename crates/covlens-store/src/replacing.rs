//! Writes a file so that a reader finds all of the old one or all of the new.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

pub fn replace_file(path: &Path, content: &[u8]) -> io::Result<()> {
    replace_file_by(path, |file| file.write_all(content))
}

/// `path` stays as it is unless `write` succeeds.
pub fn replace_file_by<T, E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut File) -> Result<T, E>,
) -> Result<T, E> {
    let folder = path.parent().unwrap_or(Path::new("."));
    // A plain temporary file would be readable by its owner alone.
    let mut draft = tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?;
    let result = write(draft.as_file_mut())?;
    draft.persist(path).map_err(|it| it.error)?;
    Ok(result)
}
