//! Finds code that would see the variable which a function needs for its paths.

use std::collections::HashSet;

use ruff_python_ast::token::{Token, TokenKind};
use ruff_text_size::Ranged;

/// What a file shows of this. Code in other files cannot be known.
#[derive(Default)]
pub struct Onlookers<'a> {
    text: &'a str,
    /// The functions that read the variables of some frame, which is often their caller's.
    frame_readers: HashSet<&'a str>,
    /// The functions whose code object is asked for the names of their variables.
    inspected: HashSet<&'a str>,
}

impl<'a> Onlookers<'a> {
    pub fn find(text: &'a str, tokens: &[Token]) -> Self {
        let mut found = Self {
            text,
            ..Self::default()
        };
        let lists_names = text.contains("co_varnames");
        let mut last_defined = None;
        for window in tokens.windows(3) {
            match [0, 1, 2].map(|it| found.text_of(window[it])) {
                ["def", name, _] => last_defined = Some(name),
                [_, ".", "f_locals"] => found.frame_readers.extend(last_defined),
                [name, ".", "__code__"] if lists_names => found.inspected.extend([name]),
                _ => {}
            }
        }
        found
    }

    fn text_of(&self, token: Token) -> &'a str {
        &self.text[token.range()]
    }

    /// Why the function with this name and these tokens cannot have another variable, if so.
    pub fn obstacle(&self, name: &str, tokens: &[Token]) -> Option<&'static str> {
        if self.inspected.contains(name) {
            return Some("its code object is inspected");
        }
        let is_seen = tokens.windows(3).any(|window| {
            let is_call = window[1].kind() == TokenKind::Lpar;
            match self.text_of(window[0]) {
                "f_locals" => true,
                "locals" | "vars" | "dir" => is_call && window[2].kind() == TokenKind::Rpar,
                other => is_call && self.frame_readers.contains(other),
            }
        });
        is_seen.then_some("its variables are listed")
    }
}
