//! What git says of the project's checkout.

use std::fs;

use anyhow::Result;
use covlens_analysis::has_same_lines;
use covlens_model::Record;

use crate::Project;
use crate::versions::texts_at_base;

/// Tells apart the trees of sources that report to one project.
pub fn checkout_of(project: &Project) -> String {
    let root = &project.root;
    let in_git = || {
        let name = covlens_git::repository_name(root).ok()?;
        let path = format!("{name}/{}", covlens_git::prefix(root).ok()?);
        Some(path.trim_matches('/').to_owned())
    };
    let folder = || Some(root.file_name()?.to_string_lossy().into_owned());
    let name = in_git().filter(|it| !it.is_empty()).or_else(folder);
    name.unwrap_or_else(|| "root".to_owned())
}

pub fn has_uncommitted_code(project: &Project, record: &Record) -> Result<bool> {
    let head = covlens_git::base(&project.root, Some("HEAD"))?;
    let mut changed = covlens_git::changed_files(&project.root, &head)?;
    changed.retain(|file| {
        record.file(&file.path).is_some() || record.input(&file.path).is_some_and(|it| it.has_text)
    });
    // Git also lists a file that was only touched.
    let committed = texts_at_base(&project.root, changed.iter())?;
    Ok(changed.iter().any(|file| {
        let now = fs::read(file.path.under(&project.root)).ok();
        let both = committed.get(&file.path).zip(now);
        both.is_none_or(|(old, new)| !has_same_lines(old, &new))
    }))
}
