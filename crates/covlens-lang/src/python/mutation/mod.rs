//! The edits that make mutants of a module, and the plan by which a warm stage tries them.

mod expressions;
mod filters;
mod finder;
mod ignored;
mod literals;
mod plan;
mod statements;
#[cfg(test)]
mod tests;

use super::{encoding, parse, tree};
use crate::lines::LineIndex;
use crate::{Edit, Switched, Unreadable};
use finder::Finder;

pub fn edits(source: &[u8]) -> Result<Vec<Edit>, Unreadable> {
    let (text, _) = encoding::decode(source)?;
    let lines = LineIndex::new(text.as_bytes());
    let parsed = parse(&text, &lines)?;
    let found = Finder::walk(&text, &lines, &parsed)?;
    found.edits.finish(&tree::build(&text, &parsed))
}

pub fn switched(source: &[u8], edits: &[(u32, &Edit)]) -> Result<Switched, Unreadable> {
    let (text, _) = encoding::decode(source)?;
    let lines = LineIndex::new(text.as_bytes());
    let parsed = parse(&text, &lines)?;
    let found = Finder::walk(&text, &lines, &parsed)?;
    // What reads bytecode would choke on the runtime's counters.
    if !found.walker.translated.is_empty() {
        return Ok(Switched::default());
    }

    let mut plan = plan::Plan::new(source, &lines, parsed.suite());
    for &(number, edit) in edits {
        if let Some(place) = found.place_of(edit) {
            plan.add(number, edit, place);
        }
    }
    Ok(plan.finish())
}
