//! The evidence against a suspect in plain words, and the source that goes with it.

use std::cell::RefCell;
use std::collections::HashMap;

use covlens_analysis::suspects::{Clue, Counts, Effect, Lead, Place, Shift, Suspect};
use covlens_engine::Findings;
use covlens_model::{FileRecord, Mutant, ProjectPath};

use super::mutants::Lines;
use super::source_view;

/// A line echoes a failure's message at least this much if they share one rare word.
const CLEAR_ECHO: f64 = 1.5;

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
        let decode = || source_view::lines(self.file(place), source);
        let lines = known.entry(place.file).or_insert_with(decode);
        lines.get(number as usize - 1).cloned()
    }

    /// The lines that the mutant changes, before and after.
    pub fn edit(&self, mutant: &Mutant) -> (Vec<String>, Vec<String>) {
        let file = self.findings.case.record.file(&mutant.path);
        let source = file.zip(self.findings.texts.get(&mutant.path));
        let text = source.map(|(file, source)| source_view::text(file, source));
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

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn among(count: u32, total: u32, kind: &str) -> String {
    match (count, total) {
        (0, _) => format!("no {kind} test"),
        (1, 1) => format!("the {kind} test"),
        _ if count == total => format!("all {total} {kind} tests"),
        _ => format!("{count} of {total} {kind} tests"),
    }
}

fn tests(counts: Counts) -> String {
    let failing = among(counts.ef, counts.failing, "failing");
    format!(
        "{failing} and {}",
        among(counts.ep, counts.passing, "passing")
    )
}

pub fn evidence(suspect: &Suspect) -> Vec<String> {
    let mut evidence = vec![match suspect.counts.ef {
        0 => "runs before the failing tests, at import or in shared set-up".to_owned(),
        _ => format!("reached by {}", tests(suspect.counts)),
    }];
    if suspect.is_sole {
        evidence.push("a failing test reaches no other function of the code under test".to_owned());
    }
    if let Some((line, lead)) = &suspect.lead {
        let is_its_own = std::ptr::eq(*line, suspect.place);
        evidence.extend(remarks(lead).into_iter().map(|remark| match is_its_own {
            true => remark,
            false => format!("line {}: {remark}", line.line),
        }));
    }
    evidence
}

fn remarks(lead: &Lead) -> Vec<String> {
    let mut remarks = Vec::new();
    if lead.has_changed {
        remarks.push("changed since the tests last passed".to_owned());
    }
    if lead.crashes > 0 {
        remarks.push(format!(
            "{} came from here",
            counted(lead.crashes as usize, "failure")
        ));
    }
    if lead.calls > 0 {
        remarks.push(format!(
            "on the stack of {}",
            counted(lead.calls as usize, "failure")
        ));
    }
    remarks.extend(lead.turn.map(|(label, counts)| match label {
        Some(label) => format!("its branch `{label}` is taken by {}", tests(counts)),
        None => format!("one of its conditions is evaluated by {}", tests(counts)),
    }));
    if lead.clues.get(Clue::Named) > 0.0 {
        remarks.push("declares a name that an error's message has".to_owned());
    } else if lead.clues.get(Clue::InMessages) >= CLEAR_ECHO {
        remarks.push("shares rare words with the failure's message".to_owned());
    }
    remarks.extend(lead.effect.map(effect));
    remarks
}

fn effect(effect: &Effect) -> String {
    let shifts = || effect.shifts.iter().map(|(_, shift)| *shift);
    let mended = shifts().filter(|it| *it == Shift::Passed).count();
    let mutant = format!("a mutant ({})", effect.mutant.mutator.name());
    let harm = if effect.does_harm {
        ", but breaks a passing test"
    } else {
        ""
    };
    if effect.is_fix {
        format!("{mutant} makes the whole suite pass")
    } else if mended > 0 {
        let tried = effect.shifts.len();
        format!(
            "{mutant} mends {mended} of {} tried{harm}",
            counted(tried, "failing test")
        )
    } else if shifts().any(|it| it != Shift::Same) {
        format!("{mutant} changes the failure{harm}")
    } else {
        "none of the mutants tried here changes the failure".to_owned()
    }
}
