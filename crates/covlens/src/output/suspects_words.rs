//! Notes on a ranking of suspects, and the source that goes with it.

use std::cell::RefCell;
use std::collections::HashMap;

use covlens_analysis::source_text::{self, Lines};
use covlens_analysis::suspects::Place;
use covlens_engine::Findings;
use covlens_model::{FileRecord, Mutant, ProjectPath};

use super::figures::counted;

/// Decodes each file once.
pub struct Texts<'a> {
    findings: &'a Findings<'a>,
    lines: RefCell<HashMap<usize, Vec<String>>>,
}

impl<'a> Texts<'a> {
    pub fn of(findings: &'a Findings<'a>) -> Self {
        let lines = RefCell::default();
        Self { findings, lines }
    }

    fn file(&self, place: &Place) -> &'a FileRecord {
        &self.findings.case.record.files[place.file]
    }

    pub fn path(&self, place: &Place) -> &'a ProjectPath {
        &self.file(place).path
    }

    pub fn function(&self, place: &Place) -> Option<&'a str> {
        Some(&self.file(place).outline.functions[place.function? as usize].name)
    }

    /// `None` if the record came without its sources.
    pub fn line(&self, place: &Place, number: u32) -> Option<String> {
        let source = self.findings.texts.get(self.path(place))?;
        let mut known = self.lines.borrow_mut();
        let decode = || source_text::lines(self.file(place), source);
        let lines = known.entry(place.file).or_insert_with(decode);
        lines.get(number as usize - 1).cloned()
    }

    /// The lines that the mutant changes, before and after.
    pub fn edit(&self, mutant: &Mutant) -> (Vec<String>, Vec<String>) {
        let file = self.findings.case.record.file(&mutant.path);
        let source = file.zip(self.findings.texts.get(&mutant.path));
        let text = source.map(|(file, source)| source_text::text(file, source));
        text.map(|it| Lines::of(&it).edited_by(mutant))
            .unwrap_or_default()
    }
}

pub fn fixes<'a>(findings: &Findings<'a>) -> impl Iterator<Item = &'a Mutant> {
    let effects = findings.deep.into_iter().flat_map(|it| &it.effects);
    effects.filter(|it| it.is_fix).map(|it| &it.mutant)
}

/// Why the answer is empty or weak, and what `--deep` has done.
pub fn notes(findings: &Findings) -> Vec<String> {
    let case = findings.case;
    let lack = if case.record.tests.is_empty() {
        Some("the record has no tests, so nothing tells failing code from passing code")
    } else if case.failing.is_empty() {
        Some("no failing test is evidence, so there is nothing to suspect")
    } else if findings.rankings.overall.suspects.is_empty() {
        Some("the failing tests reach no code under test; `covlens tests` has their messages")
    } else if case.passing.is_empty() {
        Some("no passing test clears any code, so the ranking is weak")
    } else {
        None
    };
    let deep = findings.deep.map(|deep| {
        let tried = counted(deep.effects.len(), "mutant");
        let ending = match (deep.was_cut_short, deep.was_interrupted) {
            (true, _) => "; a larger --budget tries more, and leaves more time to confirm a fix",
            (_, true) => ", and was interrupted",
            _ => "",
        };
        format!("tried {tried} of the top suspects{ending}")
    });
    lack.map(str::to_owned).into_iter().chain(deep).collect()
}
