//! All that is known of each file.

use std::collections::BTreeMap;

use covlens_analysis::{FileChange, FileCoverage, FunctionFigures, Line, source_text};
use covlens_model::{FileRecord, Mutant, ProjectPath, Ratio, ReportedMutation, Skip, Totals};
use rayon::prelude::*;

use crate::links::{self, Link, View};
use crate::mutants::{self, ShownMutant};
use crate::{CodeClone, CopyPlace, Material, SuspectLine};

pub struct SiteFile<'a> {
    pub path: &'a ProjectPath,
    /// `None` if only imported mutants tell of it.
    pub index: Option<usize>,
    /// `None` if there is no line to show.
    pub page: Option<String>,
    pub text: Option<String>,
    pub coverage: Option<FileCoverage<'a>>,
    pub lines: Vec<Line>,
    pub totals: Totals,
    pub functions: Vec<FunctionFigures<'a>>,
    pub complexity: Option<u64>,
    pub duplicated: Option<Ratio>,
    pub change: Option<&'a FileChange>,
    pub mutants: Vec<ShownMutant>,
    /// Imported mutants may be of another version of the file, whose lines these are not.
    pub has_mutants_of_other_text: bool,
    /// What its outline leaves out, and what ran without probes.
    pub skipped: Vec<Skip>,
    pub suspects: Vec<&'a SuspectLine>,
    pub copies: Vec<(&'a CodeClone, &'a CopyPlace)>,
}

#[derive(Default)]
struct Mentions<'a> {
    recorded: Option<(usize, &'a FileRecord)>,
    change: Option<&'a FileChange>,
    mutants: Vec<&'a Mutant>,
    reported: Option<&'a ReportedMutation>,
    unobserved: Vec<Skip>,
    suspects: Vec<&'a SuspectLine>,
    copies: Vec<(&'a CodeClone, &'a CopyPlace)>,
}

/// Sorted by path.
pub fn gather<'a>(material: &'a Material, only: Option<&ProjectPath>) -> Vec<SiteFile<'a>> {
    let mentions = mentions(material).into_par_iter();
    let mentions = mentions.filter(|(path, _)| only.is_none_or(|it| it == *path));
    (mentions.map(|(path, it)| SiteFile::of(material, path, it))).collect()
}

fn mentions<'a>(material: &'a Material) -> BTreeMap<&'a ProjectPath, Mentions<'a>> {
    let record = material.record;
    let path_of = |file: usize| &record.files[file].path;
    let mut all: BTreeMap<_, Mentions> = BTreeMap::new();
    for (index, file) in record.files.iter().enumerate() {
        all.entry(&file.path).or_default().recorded = Some((index, file));
    }
    for file in material.change.iter().flat_map(|it| &it.files) {
        all.entry(&file.path).or_default().change = Some(file);
    }
    for mutant in material.mutation.iter().flat_map(|it| &it.mutants) {
        all.entry(&mutant.path).or_default().mutants.push(mutant);
    }
    for file in &record.reported_mutation {
        all.entry(&file.path).or_default().reported = Some(file);
    }
    for suspect in &material.suspicion.lines {
        let file = all.entry(path_of(suspect.place.file)).or_default();
        file.suspects.push(suspect);
    }
    for clone in &material.duplication.clones {
        for place in &clone.places {
            let file = all.entry(path_of(place.file)).or_default();
            file.copies.push((clone, place));
        }
    }
    for place in &record.unobserved {
        if let Some(file) = all.get_mut(&place.path) {
            file.unobserved.push(Skip {
                line: place.line,
                reason: place.reason.clone(),
            });
        }
    }
    all
}

impl<'a> SiteFile<'a> {
    fn of(material: &'a Material, path: &'a ProjectPath, mentions: Mentions<'a>) -> Self {
        let (index, file) = mentions.recorded.unzip();
        let recorded_text =
            file.and_then(|it| Some(source_text::text(it, material.texts.get(&it.source?)?)));
        // Two tools' mutants of one file would count the same faults twice.
        let reported = mentions.reported.filter(|_| mentions.mutants.is_empty());
        let mutants = match reported {
            Some(reported) => mutants::reported(reported),
            None => mutants::own(&mentions.mutants, recorded_text.as_deref()),
        };
        let has_mutants_of_other_text = recorded_text.is_some()
            && reported.is_some_and(|it| it.source != file.and_then(|it| it.source));
        let text = recorded_text.or_else(|| reported?.text.clone());

        // A file that could not be read has no figures: 0 of 0 would pass for fully covered.
        let is_read =
            |it: &&FileRecord| it.outline.probe_count > 0 || it.outline.skipped.is_empty();
        let coverage = file
            .filter(is_read)
            .map(|it| FileCoverage::of(material.record, it));
        let lines = coverage
            .as_ref()
            .map(FileCoverage::lines)
            .unwrap_or_default();
        let has_lines = file.is_some_and(|it| it.source.is_some())
            || text.is_some()
            || !lines.is_empty()
            || !mutants.is_empty();
        let functions = coverage
            .as_ref()
            .and_then(covlens_analysis::function_figures);
        let left_out = file.into_iter().flat_map(|it| it.outline.skipped.clone());
        Self {
            path,
            index,
            page: has_lines.then(|| links::source_page(path)),
            text,
            lines,
            totals: coverage
                .as_ref()
                .map(FileCoverage::totals)
                .unwrap_or_default(),
            functions: functions.unwrap_or_default(),
            complexity: file.and_then(covlens_analysis::file_complexity),
            duplicated: index.and_then(|it| material.duplication.shares.get(&it).copied()),
            coverage,
            change: mentions.change,
            mutants,
            has_mutants_of_other_text,
            skipped: left_out.chain(mentions.unobserved).collect(),
            suspects: mentions.suspects,
            copies: mentions.copies,
        }
    }

    /// Whether it is worth a row among the figures.
    pub fn has_code(&self) -> bool {
        self.coverage.is_some() && self.totals.lines.is_none_or(|it| it.total > 0)
    }

    /// Empty if the text is not known.
    pub fn line_text(&self, number: u32) -> &str {
        let lines = self.text.as_deref().map(source_text::Lines::of);
        lines.and_then(|it| it.find(number)).unwrap_or_default()
    }

    pub fn link(&self, view: View) -> Link {
        Link {
            text: self.path.to_string(),
            address: self.page.as_ref().map(|it| it.clone() + &view.query()),
        }
    }

    pub fn line_link(&self, line: u32, view: View) -> Link {
        let Link { text, address } = self.link(view);
        Link {
            text: format!("{text}:{line}"),
            address: address.map(|it| format!("{it}#L{line}")),
        }
    }

    pub fn copy_link(&self, place: &CopyPlace) -> Link {
        let mut link = self.line_link(place.start, View::Coverage);
        link.text += &format!("-{}", place.end);
        link
    }
}
