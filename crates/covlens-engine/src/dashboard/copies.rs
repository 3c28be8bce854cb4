//! The clones among the sources as they were recorded, so that they fit the lines on the pages.

use anyhow::Result;
use covlens_analysis::duplicates::DEFAULT_MIN_LINES;
use covlens_model::{FileRecord, ProjectPath, Ratio, Record};
use covlens_site::{CodeClone, CopyPlace, Duplication};
use covlens_store::Sources;

use crate::parsing::language_of;
use crate::sources::Source;
use crate::{Progress, Project, duplication};

pub fn among(
    project: &Project,
    record: &Record,
    texts: &Sources,
    progress: &dyn Progress,
) -> Result<Duplication> {
    let source_of = |file: &FileRecord| {
        let hash = file.source?;
        let text = texts.get(&hash)?;
        Some(Source {
            path: file.path.clone(),
            language: language_of(&file.path, Some(text))?,
            text: text.clone(),
            hash,
        })
    };
    let sources = record.files.iter().filter_map(source_of).collect();
    let trusted = duplication::trusted(project, record);
    let found = duplication::compare(sources, DEFAULT_MIN_LINES, trusted, progress)?;

    let index_of = |path: &ProjectPath| record.file_index(path).expect("it came from the record");
    let clones = found.clones.iter().map(|clone| CodeClone {
        lines: clone.lines,
        places: Vec::from_iter(clone.places.iter().map(|it| CopyPlace {
            file: index_of(&it.path),
            start: it.start,
            end: it.end,
            coverage: it.coverage,
        })),
    });
    let shares = found.files.iter().map(|file| {
        let (covered, total) = (file.duplicated_lines.into(), file.lines.into());
        (index_of(&file.path), Ratio { covered, total })
    });
    Ok(Duplication {
        clones: clones.collect(),
        shares: shares.collect(),
    })
}
