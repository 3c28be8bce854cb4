//! The edits that make mutants of a file, and the code in which they can be switched on.

mod expressions;
mod filters;
mod finder;
mod spelling;
mod statements;
mod switches;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use oxc_parser::ParserReturn;

use self::finder::Finder;
use super::comments::{Exclusions, exclusions};
use super::syntax::bytes_of;
use super::tree;
use crate::lines::LineIndex;
use crate::mutation::EditList;
use crate::{Edit, Switched, Unreadable};

pub fn edits(
    text: &str,
    lines: &LineIndex,
    parsed: &ParserReturn,
) -> Result<Vec<Edit>, Unreadable> {
    let tree = tree::build(text, lines, parsed).ok_or_else(|| Unreadable::too_deep(1))?;
    let comments = &parsed.program.comments;
    let exclusions = exclusions(text, lines, comments, &parsed.tokens)?;
    let found = Finder::search(text, lines, parsed, exclusions);

    let mut list = EditList::new(text, lines);
    for comment in comments {
        list.comment(bytes_of(comment.span));
    }
    for span in found.ignored {
        list.ignore(bytes_of(span));
    }
    for site in found.sites {
        list.runs_at_definition = site.runs_at_definition;
        list.add(site.mutator, bytes_of(site.span), site.replacement);
    }
    list.finish(&tree)
}

pub fn switched(
    text: &str,
    lines: &LineIndex,
    parsed: &ParserReturn,
    edits: &[(u32, &Edit)],
) -> Switched {
    let mut wanted: HashMap<_, _> = (edits.iter())
        .map(|(number, it)| ((it.bytes.clone(), it.replacement.as_str()), *number))
        .collect();
    let found = Finder::search(text, lines, parsed, Exclusions::default());
    let mut switches = Vec::new();
    for site in &found.sites {
        let number = wanted.remove(&(bytes_of(site.span), site.replacement.as_str()));
        switches.extend(number.map(|number| (number, site)));
    }
    Switched {
        code: switches::code(text, &parsed.program, &found, &switches),
        numbers: switches.iter().map(|(number, _)| *number).collect(),
    }
}
