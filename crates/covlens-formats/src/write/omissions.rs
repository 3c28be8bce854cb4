//! What a written report lacks.

use std::collections::BTreeMap;
use std::fmt::Display;

const NAMES_SHOWN: usize = 3;

pub const LINE_BREAK_IN_PATH: &str = "files with a line break in their path";

/// The names of what was left out, by a description of their kind.
#[derive(Default)]
pub struct Omissions(BTreeMap<&'static str, Vec<String>>);

impl Omissions {
    pub fn add(&mut self, kind: &'static str, name: impl Display) {
        self.0.entry(kind).or_default().push(name.to_string());
    }

    pub fn warnings(self) -> Vec<String> {
        let warnings = self.0.into_iter().map(|(kind, names)| {
            let shown = names[..names.len().min(NAMES_SHOWN)].join(", ");
            match names.len().saturating_sub(NAMES_SHOWN) {
                0 => format!("left out {kind}: {shown}"),
                more => format!("left out {kind}: {shown}, and {more} more"),
            }
        });
        warnings.collect()
    }
}
