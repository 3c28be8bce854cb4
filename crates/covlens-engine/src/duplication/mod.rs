//! Finds the copies among a project's files. It needs no record, and writes nothing.

mod choice;
mod coverage;
mod limits;

use anyhow::Result;
use covlens_analysis::duplicates::{self, Document};
use covlens_model::{ContentHash, ProjectPath, Ratio, Record, Skipped};
use rayon::iter::Either;
use rayon::prelude::*;

use crate::sources::Source;
use crate::{Progress, Project, parsing};
use coverage::KnownCoverage;
pub(crate) use coverage::trusted;
pub use limits::Limit;

pub struct DuplicatesOptions {
    /// Files, folders or globs as the user typed them. None means the project's sources.
    pub paths: Vec<String>,
    pub with_tests: bool,
    pub min_lines: u32,
}

pub struct Duplication {
    /// Those with the most lines to save come first.
    pub clones: Vec<CodeClone>,
    /// Sorted by path.
    pub files: Vec<ComparedFile>,
    pub skipped: Vec<Skipped>,
    /// From the settings. They hold only where just the project's sources are compared.
    pub limits: Vec<Limit>,
}

pub struct CodeClone {
    pub lines: u32,
    pub places: Vec<ClonePlace>,
}

pub struct ClonePlace {
    pub path: ProjectPath,
    pub start: u32,
    pub end: u32,
    /// Over its executable lines, if the current record knows.
    pub coverage: Option<Ratio>,
}

pub struct ComparedFile {
    pub path: ProjectPath,
    pub lines: u32,
    pub duplicated_lines: u32,
    hash: ContentHash,
}

#[derive(Clone, Copy, Default)]
pub struct Share {
    pub duplicated_lines: u64,
    pub lines: u64,
}

impl Share {
    pub fn of<'a>(files: impl IntoIterator<Item = &'a ComparedFile>) -> Self {
        let mut share = Self::default();
        for file in files {
            share.duplicated_lines += u64::from(file.duplicated_lines);
            share.lines += u64::from(file.lines);
        }
        share
    }

    pub fn percent(self) -> f64 {
        100.0 * self.duplicated_lines as f64 / self.lines.max(1) as f64
    }
}

impl CodeClone {
    /// Whether another of its places is covered better than this one.
    pub fn is_less_tested(&self, place: &ClonePlace) -> bool {
        let own = place.percent_covered();
        own.is_some() && self.places.iter().any(|it| it.percent_covered() > own)
    }

    pub fn is_unevenly_tested(&self) -> bool {
        let mut known = self.places.iter().filter_map(ClonePlace::percent_covered);
        let first = known.next();
        known.any(|it| Some(it) != first)
    }
}

impl ClonePlace {
    fn percent_covered(&self) -> Option<f64> {
        self.coverage?.percent()
    }
}

pub fn duplicates(
    project: &Project,
    options: &DuplicatesOptions,
    progress: &dyn Progress,
) -> Result<Duplication> {
    let selection = choice::select(project, options)?;
    for problem in selection.unreadable {
        project.warn(format!("cannot read {problem}"));
    }
    for pattern in selection.unmatched {
        project.warn(format!("`{pattern}` matches no source file"));
    }

    let record = coverage::current_record(project);
    let trusted = record.as_ref().and_then(|it| trusted(project, it));
    let mut found = compare(selection.sources, options.min_lines, trusted, progress)?;
    if options.paths.is_empty() && !options.with_tests {
        found.limits = limits::configured(project, &found.files)?;
    }
    Ok(found)
}

/// The `record` tells how well each copy is tested.
pub(crate) fn compare(
    sources: Vec<Source>,
    min_lines: u32,
    record: Option<&Record>,
    progress: &dyn Progress,
) -> Result<Duplication> {
    progress.begin("Reading", sources.len());
    let (read, skipped): (Vec<_>, Vec<_>) = parsing::parsing(|| {
        let results = sources.into_par_iter().map(read);
        (results.inspect(|_| progress.step())).partition_map(|it| it)
    })?;
    progress.end();

    let (mut files, documents): (Vec<_>, Vec<_>) = read.into_iter().unzip();
    let found = duplicates::find(&documents, min_lines);
    let counts = duplicates::duplicated_lines(&found, files.len());
    for (file, count) in files.iter_mut().zip(counts) {
        file.duplicated_lines = count;
    }

    let mut coverage = KnownCoverage::of(record, &files);
    let clones = found.iter().map(|clone| CodeClone {
        lines: clone.lines(),
        places: Vec::from_iter(clone.places.iter().map(|place| ClonePlace {
            path: files[place.file].path.clone(),
            start: place.start,
            end: place.end,
            coverage: coverage.at(place),
        })),
    });
    Ok(Duplication {
        clones: clones.collect(),
        limits: Vec::new(),
        files,
        skipped,
    })
}

fn read(source: Source) -> Either<(ComparedFile, Document), Skipped> {
    let Source { path, language, .. } = source;
    let tokens = match covlens_lang::tokens(language, path.extension(), &source.text) {
        Ok(tokens) => tokens,
        Err(covlens_lang::Unreadable { line, reason }) => {
            return Either::Right(Skipped { path, line, reason });
        }
    };
    let file = ComparedFile {
        path,
        lines: tokens.line_count,
        duplicated_lines: 0,
        hash: source.hash,
    };
    let document = Document {
        language: language.name(),
        hash: hash_of_lines(&language.text(&source.text)),
        tokens,
    };
    Either::Left((file, document))
}

/// The same for a text however an editor saved it.
fn hash_of_lines(text: &str) -> ContentHash {
    let text = text.trim_start_matches('\u{feff}').trim_end();
    ContentHash::of(text.replace('\r', "").as_bytes())
}
