//! Reads files as git has stored them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use crate::program;

/// A blob's id starts with the folder of the submodule that stores it, if one does.
pub(crate) fn id(folder: &str, object: &str) -> String {
    format!("{folder}{object}")
}

/// The contents for some values of `ChangedFile::blob_at_base`, in their order.
pub fn blobs(root: &Path, ids: &[&str]) -> Result<Vec<Vec<u8>>> {
    let mut by_folder: BTreeMap<&str, Vec<(usize, &str)>> = BTreeMap::new();
    for (index, id) in ids.iter().enumerate() {
        let (folder, object) = id.rsplit_once('/').unwrap_or(("", id));
        by_folder.entry(folder).or_default().push((index, object));
    }

    let mut contents = vec![Vec::new(); ids.len()];
    for (folder, objects) in by_folder {
        let request: String = objects.iter().flat_map(|&(_, it)| [it, "\n"]).collect();
        let arguments = ["cat-file", "--batch", "--buffer"];
        let answer = program::bytes(&root.join(folder), &arguments, request.as_bytes())?;
        let mut rest = &answer[..];
        for (index, object) in objects {
            let content;
            (content, rest) =
                take_blob(rest).with_context(|| format!("git cannot read the blob {object}"))?;
            contents[index] = content.to_vec();
        }
    }
    Ok(contents)
}

/// Each comes as `ID blob SIZE`, a line break, the content and another line break.
fn take_blob(answer: &[u8]) -> Option<(&[u8], &[u8])> {
    let header_end = answer.iter().position(|&byte| byte == b'\n')?;
    let (_, size) = str::from_utf8(&answer[..header_end])
        .ok()?
        .split_once(" blob ")?;
    let (content, rest) = answer[header_end + 1..].split_at_checked(size.parse().ok()?)?;
    Some((content, rest.get(1..)?))
}
