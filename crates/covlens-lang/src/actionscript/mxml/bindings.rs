//! Expressions in braces, and `Binding` tags.
//!
//! A chain of names stays as it is. Royale binds those in a way of its own, which for one thing
//! gives null where an expression would throw.

use super::Reader;
use super::markup::{Element, Text, decoded};
use crate::actionscript::lexer::{self, Snippet};
use crate::actionscript::parser;
use crate::actionscript::syntax::{Companion, File, Kind, TokenKind, text_at};

const LANGUAGE_NAMESPACES: [&str; 2] = [
    "http://ns.adobe.com/mxml/2009",
    "http://www.adobe.com/2006/mxml",
];

pub fn language_prefix(source: &[u8], root: &Element) -> Option<String> {
    root.attributes.iter().find_map(|it| {
        let prefix = str::from_utf8(it.name.strip_prefix(b"xmlns")?).ok()?;
        let address = &source[it.value.place.clone()];
        LANGUAGE_NAMESPACES
            .iter()
            .find(|it| it.as_bytes() == address)?;
        Some(
            prefix
                .strip_prefix(':')
                .map_or(String::new(), |it| format!("{it}:")),
        )
    })
}

fn part_of<'s>(snippet: &'s Snippet, start: usize, end: usize) -> Snippet<'s> {
    Snippet {
        text: snippet.text[start..end].into(),
        origins: snippet.origins[start..end].to_vec(),
    }
}

/// It may have casts, which look like calls with a capital letter.
fn is_chain(code: &File, source: &[u8]) -> bool {
    let mut previous: &[u8] = b"";
    code.tokens.iter().all(|token| {
        let spelling = text_at(source, &token.bytes);
        let before = std::mem::replace(&mut previous, spelling);
        match spelling {
            b"(" => !before.first().is_some_and(u8::is_ascii_lowercase),
            b"." | b")" | b"::" => true,
            _ => token.kind == TokenKind::Word,
        }
    })
}

impl Reader<'_> {
    /// `None` if the class has no place for one. A library has to be the first child.
    pub fn add_companion(&mut self, root: &Element) -> Option<usize> {
        let prefix = self.language_prefix.as_ref()?;
        if root.children.iter().any(|it| it.name == b"Library") {
            return None;
        }
        let closing = match root.start_tag_end.len() {
            1 => String::new(),
            _ => format!("</{}>", String::from_utf8_lossy(root.full_name)),
        };
        self.file.companions.push(Companion {
            bytes: root.start_tag_end.clone(),
            tag: format!("{prefix}Binding"),
            closing,
        });
        Some(self.file.companions.len() - 1)
    }

    pub fn binding_tag(&mut self, element: &Element) {
        for it in element.attributes.iter().filter(|it| it.name == b"source") {
            let value = decoded(self.source, std::slice::from_ref(&it.value));
            match value.text.contains(&b'{') {
                true => self.bindings_in(&value),
                false => self.binding(&value, true),
            }
        }
    }

    pub fn bindings(&mut self, texts: &[Text]) {
        for text in texts.iter().filter(|it| !it.is_literal) {
            if self.source[text.place.clone()].contains(&b'{') {
                self.bindings_in(&decoded(self.source, std::slice::from_ref(text)));
            }
        }
    }

    fn bindings_in(&mut self, value: &Snippet) {
        let mut offset = 0;
        while let Some(start) = lexer::find(&value.text, offset, "{") {
            offset = start + 1;
            if !value.text[..start].ends_with(b"\\") {
                let Some(end) = lexer::braces_end(&value.text, start) else {
                    return;
                };
                let is_two_way = value.text[..start].ends_with(b"@");
                self.binding(&part_of(value, start + 1, end - 1), is_two_way);
                offset = end;
            }
        }
    }

    /// One that `may_be_assigned` has to stay as it is too.
    fn binding(&mut self, snippet: &Snippet, may_be_assigned: bool) {
        let offset = snippet.start_in_file(0);
        let mut code = match parser::binding(snippet) {
            Ok(code) => code,
            Err(fault) => return self.skip(offset, format!("a binding, for a {}", fault.reason)),
        };
        if (may_be_assigned || is_chain(&code, self.source))
            && let Some(statement) = code.statements.first_mut()
        {
            if self.companion.is_none() {
                return self.skip(
                    offset,
                    "a binding, since its class can take no other".to_owned(),
                );
            }
            statement.kind = Kind::Binding(self.companion);
        }
        self.take(snippet, code);
    }
}
