//! What finding mutations has in common in all languages.

pub(crate) mod logging;
pub(crate) mod operators;
mod skips;

use std::ops::Range;

use covlens_model::{Block, Mutator, Span};

use crate::Unreadable;
use crate::lines::LineIndex;

/// One edit that makes a mutant of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub mutator: Mutator,
    /// Offsets in the file's text as `Language::text` gives it.
    pub bytes: Range<u32>,
    pub span: Span,
    /// In the place of `bytes`, it gives valid source.
    pub replacement: String,
    /// It lies within a function's span, but runs where that is defined, as a decorator does.
    pub runs_at_definition: bool,
    /// Why the user does not want it tried.
    pub skipped: Option<&'static str>,
}

/// A file in which any one of several edits can be switched on at run time.
#[derive(Default)]
pub struct Switched {
    /// In a form that the language and its runtime agree on.
    pub code: Vec<u8>,
    /// The numbers of the edits that it has. Each of the others needs a build of its own.
    pub numbers: Vec<u32>,
}

/// Collects the edits to one file while a language walks its tree.
pub(crate) struct EditList<'a> {
    text: &'a str,
    lines: &'a LineIndex,
    edits: Vec<Edit>,
    comments: Vec<Range<u32>>,
    ignored: Vec<Range<u32>>,
    /// Holds for the edits that are added while it is set.
    pub runs_at_definition: bool,
}

impl<'a> EditList<'a> {
    pub fn new(text: &'a str, lines: &'a LineIndex) -> Self {
        Self {
            text,
            lines,
            edits: Vec::new(),
            comments: Vec::new(),
            ignored: Vec::new(),
            runs_at_definition: false,
        }
    }

    pub fn text_of(&self, bytes: &Range<u32>) -> &'a str {
        &self.text[bytes.start as usize..bytes.end as usize]
    }

    pub fn add(&mut self, mutator: Mutator, bytes: Range<u32>, replacement: impl Into<String>) {
        let replacement = replacement.into();
        if replacement != self.text_of(&bytes) {
            self.edits.push(Edit {
                mutator,
                span: self.lines.span(bytes.clone()),
                bytes,
                replacement,
                runs_at_definition: self.runs_at_definition,
                skipped: None,
            });
        }
    }

    /// Takes each comment of the file, since any may be a skip marker.
    pub fn comment(&mut self, bytes: Range<u32>) {
        self.comments.push(bytes);
    }

    /// For code that a comment leaves out of coverage.
    pub fn ignore(&mut self, bytes: Range<u32>) {
        self.ignored.push(bytes);
    }

    /// In the order of the text. Of two edits that give the same text, the earlier stays.
    pub fn finish(mut self, tree: &Block) -> Result<Vec<Edit>, Unreadable> {
        self.comments.sort_by_key(|bytes| bytes.start);
        let marked = skips::Marked::find(self.text, self.lines, &self.comments)?;
        let ignored = skips::Stretches::of(self.ignored);
        let mut edits = self.edits;
        edits.sort_by(|a, b| result_of(a).cmp(&result_of(b)));
        edits.dedup_by(|a, b| result_of(a) == result_of(b));
        for edit in &mut edits {
            if marked.covers(tree, edit.span.start) {
                edit.skipped = Some("a comment says not to mutate it");
            } else if ignored.contains(edit.bytes.start) {
                edit.skipped = Some("a comment leaves it out of coverage");
            }
        }
        Ok(edits)
    }
}

fn result_of(edit: &Edit) -> (u32, u32, &str) {
    (edit.bytes.start, edit.bytes.end, &edit.replacement)
}
