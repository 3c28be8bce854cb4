//! Decides which files are the project's sources, and reads them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use covlens_lang::Language;
use covlens_model::{ContentHash, ProjectPath};
use globset::{GlobBuilder, GlobMatcher};
use rayon::prelude::*;

use crate::Project;
use crate::ignored::Ignored;
use crate::walking::walk;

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
        ignored: Ignored::by_settings(project)?,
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

fn language_of(path: &Path) -> Option<&'static dyn Language> {
    covlens_lang::by_file_name(&path.file_name()?.to_string_lossy())
}

struct Search<'a> {
    root: &'a Path,
    with_tests: bool,
    ignored: Ignored,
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
            && !self.ignored.contains(&path)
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
