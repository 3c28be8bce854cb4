//! Lists the files in which the work tree may differ from a commit.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use covlens_model::ProjectPath;

use crate::ancestry::resolve;
use crate::{Base, blobs, program};

const ABSENT_MODE: &str = "000000";
const SUBMODULE_MODE: &str = "160000";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangedFile {
    pub path: ProjectPath,
    /// For [`blobs`](crate::blobs). `None` if the base has no such file.
    pub blob_at_base: Option<String>,
}

#[derive(Debug, Default)]
pub struct Changes {
    /// Sorted by path. A rename is a removal and an addition. Some may in fact be unchanged.
    pub files: Vec<ChangedFile>,
    /// Submodules that lack the commit which the base has for them. All their files pass for new.
    pub submodules_without_base: Vec<ProjectPath>,
}

/// Staged, unstaged, untracked and removed files below `root`, also those inside submodules.
pub fn changed_files(root: &Path, base: &Base) -> Result<Vec<ChangedFile>> {
    Ok(changes(root, base)?.files)
}

pub fn changes(root: &Path, base: &Base) -> Result<Changes> {
    let mut changes = Changes::default();
    gather(root, "", base.commit.as_deref(), &mut changes)?;
    changes.files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(changes)
}

/// Tracked files in the rest of the repository that differ from the commit, each with the way from
/// `root` to it. None if git cannot tell.
pub fn changed_outside(root: &Path, commit: &str) -> Vec<String> {
    let mut above = root.ancestors();
    let Some(depth @ 1..) = above.position(|it| it.join(".git").exists()) else {
        return Vec::new();
    };
    let arguments = [
        "diff",
        "--name-only",
        "-z",
        "--no-relative",
        "--end-of-options",
        commit,
        "--",
        ":/",
        ":(exclude).",
    ];
    let listing = program::bytes(root, &arguments, &[]).unwrap_or_default();
    let names = fields(&listing).flatten();
    names.map(|name| "../".repeat(depth) + name).collect()
}

/// The paths that may have changed, each with what the base has there, if anything.
#[derive(Default)]
struct Candidates {
    blobs: BTreeMap<String, Option<String>>,
    submodules: BTreeMap<String, Option<String>>,
}

/// `folder` is empty for the project's own repository, and else ends in `/`.
fn gather(root: &Path, folder: &str, commit: Option<&str>, changes: &mut Changes) -> Result<()> {
    let dir = root.join(folder);
    let mut candidates = Candidates::default();
    candidates.add_listed(&dir, commit.is_some())?;
    if let Some(commit) = commit {
        candidates.add_differing(&dir, commit)?;
    }

    let path_of = |name: &str| ProjectPath::from_relative(Path::new(&format!("{folder}{name}")));
    for (name, blob) in candidates.blobs {
        let blob_at_base = blob.map(|blob| blobs::id(folder, &blob));
        let file = path_of(&name).map(|path| ChangedFile { path, blob_at_base });
        changes.files.extend(file);
    }
    for (name, mut commit) in candidates.submodules {
        let submodule = dir.join(&name);
        if submodule.is_symlink() || !submodule.join(".git").exists() {
            continue;
        }
        if let Some(wanted) = &commit
            && resolve(&submodule, wanted)?.is_none()
        {
            changes.submodules_without_base.extend(path_of(&name));
            commit = None;
        }
        gather(
            root,
            &format!("{folder}{name}/"),
            commit.as_deref(),
            changes,
        )?;
    }
    Ok(())
}

impl Candidates {
    /// Untracked files, and those that `diff-index` does not look into. Where the index differs
    /// from the base, `add_differing` corrects what is noted here.
    fn add_listed(&mut self, dir: &Path, has_base: bool) -> Result<()> {
        let arguments = [
            "ls-files",
            "-z",
            "-v",
            "-s",
            "--others",
            "--exclude-standard",
        ];
        let listing = program::bytes(dir, &arguments, &[])?;
        if listing.is_empty() {
            let rule = program::text_if_any(dir, &["check-ignore", "."])?;
            let dir = dir.display();
            ensure!(
                rule.is_none(),
                "git ignores {dir}, so it knows of no change there"
            );
        }
        for entry in fields(&listing).flatten() {
            if let Some(name) = entry.strip_prefix("? ") {
                // A repository within this one is listed as a folder.
                match name.strip_suffix('/') {
                    Some(folder) => self.submodules.insert(folder.to_owned(), None),
                    None => self.blobs.insert(name.to_owned(), None),
                };
                continue;
            }
            let (facts, name) = entry.split_once('\t').context(UNEXPECTED)?;
            let mut facts = facts.split(' ');
            let mut next = || facts.next().context(UNEXPECTED);
            let (tag, mode, object) = (next()?, next()?, next()?);
            let at_base = || has_base.then(|| object.to_owned());
            // Any other tag means `assume-unchanged`, `skip-worktree` or a conflict.
            let is_watched = tag == "H";
            if mode == SUBMODULE_MODE {
                self.submodules.insert(name.to_owned(), at_base());
            } else if !has_base || (!is_watched && dir.join(name).exists()) {
                self.blobs.insert(name.to_owned(), at_base());
            }
        }
        Ok(())
    }

    fn add_differing(&mut self, dir: &Path, commit: &str) -> Result<()> {
        let arguments = [
            "diff-index",
            "--raw",
            "-z",
            "--relative",
            "--no-abbrev",
            "--no-renames",
            "--ignore-submodules=dirty",
            commit,
            "--",
        ];
        let listing = program::bytes(dir, &arguments, &[])?;
        let mut fields = fields(&listing);
        while let (Some(facts), Some(name)) = (fields.next(), fields.next()) {
            let Some(name) = name else { continue };
            let mut facts = facts
                .context(UNEXPECTED)?
                .trim_start_matches(':')
                .split(' ');
            let mut next = || facts.next().context(UNEXPECTED);
            let (old_mode, new_mode, old_object) = (next()?, next()?, next()?);
            let is_file = |mode| mode != ABSENT_MODE && mode != SUBMODULE_MODE;
            if is_file(old_mode) || is_file(new_mode) {
                let blob = is_file(old_mode).then(|| old_object.to_owned());
                self.blobs.insert(name.to_owned(), blob);
            }
            if old_mode == SUBMODULE_MODE || new_mode == SUBMODULE_MODE {
                let commit = (old_mode == SUBMODULE_MODE).then(|| old_object.to_owned());
                self.submodules.insert(name.to_owned(), commit);
            }
        }
        Ok(())
    }
}

const UNEXPECTED: &str = "git listed files in an unknown form";

/// `None` for one that is not Unicode, as no path of a project is.
fn fields(listing: &[u8]) -> impl Iterator<Item = Option<&str>> {
    let fields = listing.split(|&byte| byte == 0).filter(|it| !it.is_empty());
    fields.map(|field| str::from_utf8(field).ok())
}
