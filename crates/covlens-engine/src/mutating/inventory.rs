//! The mutants of some of a record's files.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use covlens_analysis::select::{self, Exposure, Site};
use covlens_lang::Edit;
use covlens_model::{Mutant, ProjectPath, Record, Skipped, Verdict};
use covlens_mutate::{Candidate, SourceFile};
use covlens_store::Sources;
use rayon::prelude::*;

use super::choice::Lines;
use crate::impact;
use crate::parsing::{language_of, parsing};

pub struct Inventory<'a> {
    pub sources: Vec<SourceFile<'a>>,
    /// By path and place.
    pub entries: Vec<Entry>,
    pub unreadable: Vec<Skipped>,
}

pub struct Entry {
    pub mutant: Mutant,
    pub edit: Edit,
    pub site: Site,
    /// An index of the inventory's sources.
    pub source: usize,
    /// The line of the first character that the edit changes.
    changed_line: u32,
}

impl<'a> Inventory<'a> {
    pub fn of(record: &Record, texts: &'a Sources, paths: BTreeSet<&ProjectPath>) -> Result<Self> {
        let source_at = |path: &ProjectPath| {
            let index = record.file_index(path)?;
            let text = texts.get(&record.files[index].source?)?;
            let language = language_of(path, Some(text))?;
            Some(SourceFile {
                index,
                language,
                text,
            })
        };
        let sources: Vec<SourceFile> = paths.into_iter().filter_map(source_at).collect();
        let listed = sources.par_iter().enumerate();
        let listed = listed.map(|(number, source)| entries_of(record, number, source));
        let (mut entries, mut unreadable) = (Vec::new(), Vec::new());
        for result in parsing(|| listed.collect::<Vec<_>>())? {
            match result {
                Ok(of_file) => entries.extend(of_file),
                Err(skipped) => unreadable.push(skipped),
            }
        }
        Ok(Self {
            sources,
            entries,
            unreadable,
        })
    }

    pub fn is_on(&self, entry: &Entry, lines: &Lines) -> bool {
        let own = [entry.mutant.span.start.line, entry.changed_line];
        let has_it = |numbers: &BTreeSet<u32>| own.iter().any(|it| numbers.contains(it));
        let wanted = lines.get(&entry.mutant.path);
        wanted.is_some_and(|numbers| numbers.as_ref().is_none_or(has_it))
    }

    /// Those on `lines`, and any other that has been tried.
    pub fn worth_keeping(&self, lines: &Lines) -> Vec<Mutant> {
        let kept = self.entries.iter().filter(|entry| {
            let verdict = &entry.mutant.verdict;
            self.is_on(entry, lines)
                || !matches!(verdict, Verdict::Pending | Verdict::Skipped { .. })
        });
        kept.map(|entry| entry.mutant.clone()).collect()
    }

    /// One for each of these entries.
    pub fn candidates(
        &self,
        record: &Record,
        texts: &Sources,
        indexes: &[usize],
    ) -> Result<Vec<Candidate<'_>>> {
        let exposures = self.exposures(record, texts, indexes)?;
        let candidates = indexes.iter().zip(exposures).map(|(&index, exposure)| {
            let entry = &self.entries[index];
            Candidate {
                source: &self.sources[entry.source],
                edit: &entry.edit,
                mutant: &entry.mutant,
                last_killer: None,
                exposure,
            }
        });
        Ok(candidates.collect())
    }

    pub fn exposures(
        &self,
        record: &Record,
        texts: &Sources,
        indexes: &[usize],
    ) -> Result<Vec<Arc<Exposure>>> {
        let entries = || indexes.iter().map(|&index| &self.entries[index]);
        let is_package = |it: &Entry| self.sources[it.source].language.shares_names_in_folder();
        let sites: HashSet<_> = entries().map(|it| (&it.site, is_package(it))).collect();
        let sites = Vec::from_iter(sites);
        let found = parsing(|| select::exposures(&impact::subject(record, texts), &sites))?;
        let found = sites.iter().zip(found);
        let by_site: HashMap<_, _> = found.map(|((site, _), it)| (*site, Arc::new(it))).collect();
        Ok(entries().map(|it| Arc::clone(&by_site[&it.site])).collect())
    }
}

fn entries_of(record: &Record, number: usize, source: &SourceFile) -> Result<Vec<Entry>, Skipped> {
    let file = &record.files[source.index];
    let mutants = covlens_mutate::catalogue(file, source).map_err(|unreadable| Skipped {
        path: file.path.clone(),
        line: unreadable.line,
        reason: unreadable.reason,
    })?;
    // No test would seem to reach a file that ran without its probes.
    let mut unobserved = record.unobserved.iter();
    let unobserved = unobserved.find(|it| it.path == file.path && it.line == 1);
    let text = source.language.text(source.text);
    let entries = mutants.into_iter().map(|(mut mutant, edit)| {
        if let Some(Skipped { reason, .. }) = unobserved {
            let reason = format!("its file is not measured: {reason}");
            mutant.verdict = Verdict::untried(reason);
        }
        let original = text[edit.bytes.start as usize..edit.bytes.end as usize].bytes();
        let unchanged = original
            .zip(edit.replacement.bytes())
            .take_while(|(a, b)| a == b);
        let lines_before = unchanged.filter(|(byte, _)| *byte == b'\n').count();
        Entry {
            site: Site::at(record, source.index, edit.span, edit.runs_at_definition),
            changed_line: edit.span.start.line + lines_before as u32,
            source: number,
            mutant,
            edit,
        }
    });
    Ok(entries.collect())
}
