//! The state of one search for edits, shared by `statements` and `expressions`.

use std::collections::HashMap;
use std::ops::Range;

use covlens_model::Mutator;
use ruff_python_ast::ModModule;
use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_python_parser::Parsed;
use ruff_text_size::{Ranged, TextRange};

use super::ignored;
use super::plan::{Place, Site};
use super::statements::Tail;
use crate::lines::LineIndex;
use crate::mutation::EditList;
use crate::python::syntax::bytes_of;
use crate::python::walker::Walker;
use crate::{Edit, Unreadable};

pub struct Finder<'a> {
    pub text: &'a str,
    pub tokens: &'a Tokens,
    /// For what recording leaves out.
    pub walker: Walker<'a>,
    pub edits: EditList<'a>,
    /// An expression that is the site of all edits within it.
    pub shared_site: Option<TextRange>,
    /// The local names that surely have a value here. `None` outside of functions.
    pub bound: Option<Vec<&'a str>>,
    pub returns_bool: bool,
    /// The first line and the name of each function around this place, outermost first.
    pub functions: Vec<(u32, &'a str)>,
    function_range: TextRange,
    places: HashMap<(Range<u32>, String), Place<'a>>,
}

impl<'a> Finder<'a> {
    pub fn walk(
        text: &'a str,
        lines: &'a LineIndex,
        parsed: &'a Parsed<ModModule>,
    ) -> Result<Self, Unreadable> {
        let mut finder = Self {
            text,
            tokens: parsed.tokens(),
            walker: Walker::new(text, lines, parsed, crate::Mode::Plain)?,
            edits: EditList::new(text, lines),
            shared_site: None,
            bound: None,
            returns_bool: false,
            functions: Vec::new(),
            function_range: TextRange::default(),
            places: HashMap::new(),
        };
        for token in parsed.tokens().iter() {
            if token.kind() == TokenKind::Comment {
                finder.edits.comment(bytes_of(token.range()));
            }
        }
        for range in ignored::find(&finder.walker, parsed.suite()) {
            finder.edits.ignore(bytes_of(range));
        }
        finder.block(parsed.suite(), Tail::None);
        Ok(finder)
    }

    pub fn add(&mut self, mutator: Mutator, range: TextRange, replacement: &str, site: Site<'a>) {
        if self.changes_its_whole_function(range, replacement) {
            return;
        }
        let replacement = self.kept_apart(range, replacement);
        let place = Place {
            site: self.shared_site.map_or(site, Site::Expression),
            functions: self.functions.clone(),
        };
        self.edits.add(mutator, bytes_of(range), &replacement);
        self.places.insert((bytes_of(range), replacement), place);
    }

    /// Losing a `:=` or the last `yield` matters also to tests that do not reach the edit.
    fn changes_its_whole_function(&self, range: TextRange, replacement: &str) -> bool {
        let count = |kind, range| {
            let tokens = self.tokens.in_range(range).iter();
            tokens.filter(|token| token.kind() == kind).count()
        };
        let loses = |word| self.text[range].contains(word) && !replacement.contains(word);
        let yields_in = |range| count(TokenKind::Yield, range);
        (loses(":=") && count(TokenKind::ColonEqual, range) > 0)
            || (loses("yield") && (1..=yields_in(range)).contains(&yields_in(self.function_range)))
    }

    /// As in `return-x`, a keyword may touch what is replaced.
    fn kept_apart(&self, range: TextRange, replacement: &str) -> String {
        let in_word = |character: char| character.is_alphanumeric() || character == '_';
        let before = &self.text[..range.start().to_usize()];
        let after = &self.text[range.end().to_usize()..];
        let gap = |left: &str, right: &str| match left.ends_with(in_word) {
            true if right.starts_with(in_word) => " ",
            _ => "",
        };
        [
            gap(before, replacement),
            replacement,
            gap(replacement, after),
        ]
        .concat()
    }

    pub fn place_of(&self, edit: &Edit) -> Option<&Place<'a>> {
        let key = (edit.bytes.clone(), edit.replacement.clone());
        self.places.get(&key)
    }

    /// The range of the operator between two operands, and its words with single spaces.
    pub fn operator_between(&self, left: &impl Ranged, right: &impl Ranged) -> (TextRange, String) {
        let between = self
            .tokens
            .in_range(TextRange::new(left.end(), right.start()));
        let is_part = |kind: TokenKind| {
            !kind.is_trivia() && !matches!(kind, TokenKind::Lpar | TokenKind::Rpar)
        };
        let parts = between.iter().filter(|token| is_part(token.kind()));
        let ranges: Vec<TextRange> = parts.map(Ranged::range).collect();
        let words: Vec<&str> = ranges.iter().map(|&range| &self.text[range]).collect();
        let whole = ranges.into_iter().reduce(TextRange::cover);
        (whole.unwrap_or_default(), words.join(" "))
    }

    /// Walks the body of a function, whose `range` starts where CPython says that its code does.
    pub fn in_function(&mut self, range: TextRange, name: &'a str, walk: impl FnOnce(&mut Self)) {
        let depth = self.functions.len();
        if self.shared_site.is_none() {
            let line = self.walker.position(range.start()).line;
            self.functions.push((line, name));
        }
        let outer_range = std::mem::replace(&mut self.function_range, range);
        let outer_bound = self.bound.replace(Vec::new());
        let outer_returns_bool = std::mem::take(&mut self.returns_bool);
        let at_definition = std::mem::take(&mut self.edits.runs_at_definition);
        walk(self);
        self.edits.runs_at_definition = at_definition;
        self.returns_bool = outer_returns_bool;
        self.bound = outer_bound;
        self.function_range = outer_range;
        self.functions.truncate(depth);
    }

    pub fn at_definition(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.edits.runs_at_definition, true);
        walk(self);
        self.edits.runs_at_definition = outer;
    }
}
