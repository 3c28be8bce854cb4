//! Traces the compiler's errors to the files and switches that caused them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use covlens_model::ProjectPath;

use super::output::{Diagnostic, Output, Span};
use super::unit::Unit;
use crate::rust::code::{Switch, Text};

/// The edit may well compile where it does not have to have the type of the original.
const MISMATCH_OF_SWITCH: &str = "`if` and `else` have incompatible types";

fn holds(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

impl<'a> Unit<'a> {
    fn text_at(&self, span: &Span) -> Option<(&'a ProjectPath, &Text)> {
        let path = self.project_path(Path::new(&span.file_name))?;
        let (&path, text) = self.texts.get_key_value(&path)?;
        Some((path, text))
    }

    pub(super) fn blamed_files(&self, output: &Output) -> BTreeSet<&'a ProjectPath> {
        let places = output.errors().flat_map(Diagnostic::places);
        places.filter_map(|it| Some(self.text_at(it)?.0)).collect()
    }

    /// Returns whether there were any.
    pub(super) fn drop_blamed_switches(&mut self, output: &Output) -> bool {
        let count_before = self.findings.left_out().len();
        for error in output.errors() {
            let places = error.places().into_iter();
            let places = places.filter_map(|it| Some((self.text_at(it)?.1, it.bytes())));
            let places: Vec<(&Text, Range<usize>)> = places.collect();
            let in_copy = places.first().and_then(|(text, bytes)| {
                let copy = |it: &Switch| it.original.end..it.whole.end;
                text.switches.iter().find(|it| holds(&copy(it), bytes))
            });
            match in_copy.map(|it| it.mutant) {
                Some(mutant) if error.message == MISMATCH_OF_SWITCH => {
                    self.findings.fixed.insert(mutant);
                }
                Some(mutant) => {
                    self.findings.rejected.insert(mutant, error.message.clone());
                }
                None => self.findings.fixed.extend(suspects(&places)),
            }
        }
        self.findings.left_out().len() > count_before
    }
}

/// The switches nearest to an error in the original code: at it, or else in its function.
fn suspects(places: &[(&Text, Range<usize>)]) -> Vec<u32> {
    let touching = places.iter().flat_map(|(text, bytes)| {
        let overlaps = |it: &&Switch| it.whole.start < bytes.end && bytes.start < it.whole.end;
        text.switches.iter().filter(overlaps)
    });
    let in_function = places.iter().take(1).flat_map(|(text, bytes)| {
        let function = text.functions.iter().find(|it| holds(it, bytes));
        (text.switches.iter())
            .filter(move |it| function.is_some_and(|function| holds(function, &it.whole)))
    });
    let touching: Vec<u32> = touching.map(|it| it.mutant).collect();
    match touching.is_empty() {
        true => in_function.map(|it| it.mutant).collect(),
        false => touching,
    }
}
