//! Reads the project's files that a report tells of.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use covlens_analysis::text_lines;
use covlens_lang::Mode;
use covlens_model::{Position, ProjectPath, Sketch, Stretch};

use super::Matched;
use crate::inputs::MAX_HASHED_BYTES;
use crate::parsing::language_of;

/// Only for a path that matching has found, which is a plain file inside the project.
pub fn read(root: &Path, path: &ProjectPath) -> Option<Vec<u8>> {
    let file = path.under(root);
    let is_small = fs::metadata(&file).ok()?.len() <= MAX_HASHED_BYTES;
    fs::read(file).ok().filter(|_| is_small)
}

/// Hits on another version of a file would be taken for hits on this one.
pub fn check_versions(root: &Path, Matched { report, paths }: &Matched) -> Result<()> {
    for (reported, &checksum) in &report.checksums {
        let found = Some(paths.of(reported)).filter(|it| it.is_in_project());
        let text = found.and_then(|it| read(root, &it.path));
        ensure!(
            text.is_none_or(|it| crc32fast::hash(&it) == checksum),
            "it was recorded on another version of {}; record it again",
            reported.path
        );
    }
    Ok(())
}

/// The first line with code that the text is too short for. Tools count the empty line after the
/// last line end too.
pub fn line_past_end(sketch: &Sketch, text: &[u8]) -> Option<u32> {
    let last = text_lines(text).count() as u32 + 1;
    let mut lines = sketch.code.lines().into_iter().map(|(line, _)| line);
    lines.find(|&line| line > last)
}

/// Where the statements of a file start, in order, if its language is known.
pub fn statement_starts(path: &ProjectPath, text: &[u8]) -> Vec<Position> {
    let Some(language) = language_of(path, None) else {
        return Vec::new();
    };
    let outline = covlens_lang::instrument(language, path.extension(), text, Mode::Plain).outline;
    let mut starts = Vec::from_iter(outline.statements.iter().map(|it| it.span.start));
    starts.sort_unstable();
    starts
}

/// A stretch also runs over braces, comments and the header of its function, which are no code.
pub fn narrow(stretches: &mut [Stretch], starts: &[Position]) {
    for stretch in stretches {
        let from = starts.partition_point(|&it| it < stretch.span.start);
        let within = starts[from..]
            .iter()
            .take_while(|&&it| it < stretch.span.end);
        let mut lines = Vec::from_iter(within.map(|it| it.line));
        lines.dedup();
        if !lines.is_empty() {
            stretch.lines = lines;
        }
    }
}
