//! Decides which files are the project's sources, and reads them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use covlens_lang::Language;
use covlens_model::{ContentHash, ProjectPath};
use globset::{GlobBuilder, GlobMatcher};
use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::prelude::*;

use crate::Project;

const VENDORED_FOLDERS: [&str; 5] = [
    "node_modules",
    "vendor",
    "vendored",
    "_vendor",
    "third_party",
];

pub struct Source {
    pub path: ProjectPath,
    pub language: &'static dyn Language,
    pub text: Vec<u8>,
    pub hash: ContentHash,
}

#[derive(Default)]
pub struct Selection {
    /// Sorted by path.
    pub sources: Vec<Source>,
    /// Patterns that select nothing.
    pub unmatched: Vec<String>,
    /// Files and folders that cannot be read, with the cause.
    pub unreadable: Vec<String>,
}

/// Runs `work` on threads whose stacks are large enough for parsing.
pub fn parsing<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(covlens_lang::STACK_BYTES);
    Ok(pool.build()?.install(work))
}

struct Candidate {
    language: &'static dyn Language,
    /// A file that the user named counts, whatever it looks like.
    is_named: bool,
}

/// `patterns` are files, folders or globs from the root. None means the whole project.
pub fn select(project: &Project, patterns: &[String]) -> Result<Selection> {
    select_among(project, patterns, false)
}

pub fn select_among(project: &Project, patterns: &[String], with_tests: bool) -> Result<Selection> {
    let mut search = Search {
        root: &project.root,
        with_tests,
        ignored: ignore_rules(&project.settings.ignore)
            .context("cannot use `ignore` in covlens.toml")?,
        unreadable: Vec::new(),
    };
    let mut selection = Selection::default();
    let mut candidates = BTreeMap::new();
    if patterns.is_empty() {
        candidates.extend(search.below(Path::new(""), None));
    }
    for pattern in patterns {
        let found = search.matching(pattern)?;
        if found.is_empty() {
            selection.unmatched.push(pattern.clone());
        }
        for (path, candidate) in found {
            let is_named = candidate.is_named;
            candidates.entry(path).or_insert(candidate).is_named |= is_named;
        }
    }

    let read: Vec<_> = (candidates.into_par_iter())
        .map(|(path, candidate)| read(&project.root, path, &candidate))
        .collect();
    selection.unreadable = search.unreadable;
    for result in read {
        match result {
            Ok(source) => selection.sources.extend(source),
            Err(error) => selection.unreadable.push(format!("{error:#}")),
        }
    }
    Ok(selection)
}

fn read(root: &Path, path: ProjectPath, candidate: &Candidate) -> Result<Option<Source>> {
    let text = fs::read(path.under(root)).with_context(|| path.to_string())?;
    let counts = candidate.is_named || !says_it_is_generated(&text);
    Ok(counts.then(|| Source {
        path,
        language: candidate.language,
        hash: ContentHash::of(&text),
        text,
    }))
}

/// Looks at the comments that a file opens with.
pub fn says_it_is_generated(text: &[u8]) -> bool {
    let head = &text[..text.len().min(2048)];
    let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head);
    let lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let comments = lines.take_while(|line| line.first().is_none_or(|it| b"#/*".contains(it)));
    let comments = comments.collect::<Vec<_>>().concat().to_ascii_lowercase();
    let comments = String::from_utf8_lossy(&comments);
    comments.contains("@generated")
        || (comments.contains("generated") && comments.contains("do not edit"))
}

/// For paths from the root.
pub fn ignore_rules(patterns: &[String]) -> Result<Gitignore> {
    let mut rules = GitignoreBuilder::new(".");
    for pattern in patterns {
        let anchored = pattern.strip_prefix("./").map(|rest| format!("/{rest}"));
        rules.add_line(None, anchored.as_ref().unwrap_or(pattern))?;
    }
    Ok(rules.build()?)
}

fn language_of(path: &Path) -> Option<&'static dyn Language> {
    covlens_lang::by_file_name(&path.file_name()?.to_string_lossy())
}

pub fn is_installed_or_built(folder: &Path) -> bool {
    let languages = || covlens_lang::languages().iter();
    languages().any(|language| language.is_foreign_folder(folder))
        && !languages().any(|language| language.is_own_package(folder))
}

pub fn is_vendored(path: &ProjectPath) -> bool {
    let mut folders = path.folder().split('/');
    folders.any(|name| VENDORED_FOLDERS.contains(&name))
}

fn is_foreign(folder: &Path) -> bool {
    VENDORED_FOLDERS.iter().any(|name| folder.ends_with(name))
        || is_installed_or_built(folder)
        || folder.join(covlens_runner::MIRROR_MARKER).exists()
}

pub fn respecting_gitignore(folder: &Path) -> WalkBuilder {
    let in_repository = covlens_git::is_in_repository(folder);
    let mut builder = WalkBuilder::new(folder);
    builder.require_git(in_repository).parents(in_repository);
    // Rules that only this machine has would make a local run disagree with CI.
    builder.git_global(false).git_exclude(false).ignore(false);
    builder
}

/// Passes over what is hidden, ignored by git, vendored or installed.
fn walk(folder: &Path) -> ignore::Walk {
    let is_folder = |entry: &ignore::DirEntry| entry.file_type().is_some_and(|kind| kind.is_dir());
    let mut builder = respecting_gitignore(folder);
    builder.filter_entry(move |entry| !(is_folder(entry) && is_foreign(entry.path())));
    builder.build()
}

/// Whether a walk would pass over a file at this path, for its name or for a folder's.
pub fn is_out_of_sight(root: &Path, path: &ProjectPath) -> bool {
    let mut folders = Path::new(path.folder()).ancestors();
    path.as_str().split('/').any(|name| name.starts_with('.'))
        || folders.any(|it| !it.as_os_str().is_empty() && is_foreign(&root.join(it)))
}

/// The files of any kind below `folder`, as paths from there, sorted.
pub fn own_files(folder: &Path) -> Vec<ProjectPath> {
    let files = walk(folder)
        .flatten()
        .filter(|it| it.file_type().is_some_and(|kind| kind.is_file()));
    let mut paths: Vec<_> = files
        .filter_map(|it| ProjectPath::below(folder, it.path()))
        .collect();
    paths.sort();
    paths
}

struct Search<'a> {
    root: &'a Path,
    with_tests: bool,
    ignored: Gitignore,
    unreadable: Vec<String>,
}

impl Search<'_> {
    fn matching(&mut self, pattern: &str) -> Result<Vec<(ProjectPath, Candidate)>> {
        let relative = Path::new(pattern);
        let path = ProjectPath::from_relative(relative);
        let absolute = self.root.join(relative);
        if path.is_none() && absolute != self.root {
            bail!(
                "the source `{pattern}` lies outside the project {}",
                self.root.display()
            );
        }
        if let Some(path) = path.filter(|_| absolute.is_file()) {
            let by_shebang = || covlens_lang::by_shebang(&fs::read(&absolute).ok()?);
            let language = language_of(relative).or_else(by_shebang);
            let named = language.map(|language| {
                (
                    path,
                    Candidate {
                        language,
                        is_named: true,
                    },
                )
            });
            return Ok(Vec::from_iter(named));
        }
        if absolute.is_dir() {
            return Ok(self.below(relative, None));
        }

        let is_plain =
            |name: &&std::ffi::OsStr| !name.to_string_lossy().contains(['*', '?', '[', '{']);
        let folder: PathBuf = relative.iter().take_while(is_plain).collect();
        let glob = GlobBuilder::new(pattern.trim_start_matches("./").trim_end_matches('/'))
            .literal_separator(true)
            .build()?;
        Ok(match self.root.join(&folder).is_dir() {
            true => self.below(&folder, Some(&glob.compile_matcher())),
            false => Vec::new(),
        })
    }

    /// The default rules hold for what lies below `folder`, but not for its own name.
    fn below(
        &mut self,
        folder: &Path,
        glob: Option<&GlobMatcher>,
    ) -> Vec<(ProjectPath, Candidate)> {
        let start: PathBuf = self.root.join(folder).components().collect();
        let mut found = Vec::new();
        for entry in walk(&start) {
            match entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => {
                    found.extend(self.candidate(&start, entry.path(), glob));
                }
                Err(error) if error.is_io() => self.unreadable.push(error.to_string()),
                _ => {}
            }
        }
        found
    }

    fn candidate(
        &mut self,
        start: &Path,
        file: &Path,
        glob: Option<&GlobMatcher>,
    ) -> Option<(ProjectPath, Candidate)> {
        let language = language_of(file)?;
        let Some(path) = ProjectPath::below(self.root, file) else {
            self.unreadable
                .push(format!("{}: its name is not Unicode", file.display()));
            return None;
        };
        let relative = Path::new(path.as_str());
        let below_start = ProjectPath::below(start, file)?;
        let is_wanted = glob.is_none_or(|glob| relative.ancestors().any(|it| glob.is_match(it)))
            && !self
                .ignored
                .matched_path_or_any_parents(relative, false)
                .is_ignore()
            && match self.with_tests {
                true => !language.is_built(start, &below_start),
                false => !language.is_test_or_generated(start, &below_start),
            };
        is_wanted.then_some((
            path,
            Candidate {
                language,
                is_named: false,
            },
        ))
    }
}
