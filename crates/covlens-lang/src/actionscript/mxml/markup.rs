//! The tags and texts of MXML, with their places. Compilers take more than well-formed XML.

use std::ops::Range;

use crate::MAX_NESTING;
use crate::actionscript::lexer::{Snippet, find};
use crate::actionscript::syntax::{Bytes, Fault};
use crate::unreadable::too_deep_reason;

const LONGEST_ENTITY: usize = 10;

#[derive(Default)]
pub struct Element<'t> {
    /// Without its prefix.
    pub name: &'t [u8],
    pub full_name: &'t [u8],
    /// The `>` or `/>` of its start tag.
    pub start_tag_end: Bytes,
    pub attributes: Vec<Attribute<'t>>,
    pub children: Vec<Element<'t>>,
    pub texts: Vec<Text>,
}

pub struct Attribute<'t> {
    pub name: &'t [u8],
    pub value: Text,
}

#[derive(Clone)]
pub struct Text {
    pub place: Range<usize>,
    /// It is a CDATA section's.
    pub is_literal: bool,
}

struct Scanner<'t> {
    text: &'t [u8],
    offset: usize,
    comments: Vec<Bytes>,
}

/// The root, and all comments.
pub fn read(text: &[u8]) -> Result<(Element<'_>, Vec<Bytes>), Fault> {
    let mut scanner = Scanner {
        text,
        offset: 0,
        comments: Vec::new(),
    };
    let mut document = Element::default();
    scanner.content(&mut document, 0)?;
    match document.children.pop() {
        Some(root) if document.children.is_empty() && scanner.offset == text.len() => {
            Ok((root, scanner.comments))
        }
        _ => Err(scanner.fault("it needs one root element")),
    }
}

impl<'t> Scanner<'t> {
    fn fault(&self, reason: &str) -> Fault {
        Fault::at(self.offset, format!("syntax error: {reason}"))
    }

    /// Returns where `closing` starts.
    fn pass(&mut self, closing: &str) -> Result<usize, Fault> {
        let start = find(self.text, self.offset, closing);
        let start = start.ok_or_else(|| self.fault(&format!("no `{closing}` follows")))?;
        self.offset = start + closing.len();
        Ok(start)
    }

    /// Up to an end tag.
    fn content(&mut self, parent: &mut Element<'t>, depth: usize) -> Result<(), Fault> {
        if depth > MAX_NESTING {
            return Err(Fault::at(self.offset, too_deep_reason()));
        }
        loop {
            let start = self.offset;
            match &self.text[start..] {
                [] | [b'<', b'/', ..] => return Ok(()),
                [b'<', b'!', b'-', b'-', ..] => {
                    self.pass("-->")?;
                    self.comments.push(start as u32..self.offset as u32);
                }
                rest if rest.starts_with(b"<![CDATA[") => parent.texts.push(Text {
                    place: start + "<![CDATA[".len()..self.pass("]]>")?,
                    is_literal: true,
                }),
                [b'<', b'?', ..] => _ = self.pass("?>")?,
                [b'<', b'!', ..] => _ = self.pass(">")?,
                [b'<', ..] => parent.children.push(self.element(depth)?),
                rest => {
                    self.offset += memchr::memchr(b'<', rest).unwrap_or(rest.len());
                    parent.texts.push(Text {
                        place: start..self.offset,
                        is_literal: false,
                    });
                }
            }
        }
    }

    fn take_while(&mut self, is_wanted: impl Fn(&u8) -> bool) -> &'t [u8] {
        let rest = &self.text[self.offset..];
        let length = rest.iter().take_while(|it| is_wanted(it)).count();
        self.offset += length;
        &rest[..length]
    }

    /// With the white space around it.
    fn name(&mut self) -> &'t [u8] {
        self.take_while(u8::is_ascii_whitespace);
        let name = self.take_while(|it| !it.is_ascii_whitespace() && !b"<>/=\"'".contains(it));
        self.take_while(u8::is_ascii_whitespace);
        name
    }

    fn eat(&mut self, wanted: &str) -> bool {
        let is_there = self.text[self.offset..].starts_with(wanted.as_bytes());
        self.offset += if is_there { wanted.len() } else { 0 };
        is_there
    }

    fn element(&mut self, depth: usize) -> Result<Element<'t>, Fault> {
        self.offset += 1;
        let full_name = self.name();
        let mut element = Element {
            name: full_name
                .rsplit(|&it| it == b':')
                .next()
                .unwrap_or_default(),
            full_name,
            ..Element::default()
        };
        let is_empty = loop {
            element.start_tag_end.start = self.offset as u32;
            let is_empty = self.eat("/>");
            if is_empty || self.eat(">") {
                break is_empty;
            }
            element.attributes.push(self.attribute()?);
        };
        element.start_tag_end.end = self.offset as u32;
        if !is_empty {
            self.content(&mut element, depth + 1)?;
        }
        match is_empty || (self.eat("</") && self.name() == full_name && self.eat(">")) {
            true => Ok(element),
            false => {
                let name = String::from_utf8_lossy(full_name);
                Err(self.fault(&format!("<{name:.60}> is not closed")))
            }
        }
    }

    fn attribute(&mut self) -> Result<Attribute<'t>, Fault> {
        let (name, has_value) = (self.name(), self.eat("="));
        self.take_while(u8::is_ascii_whitespace);
        let quote = ["\"", "'"].into_iter().find(|it| has_value && self.eat(it));
        let quote = quote.ok_or_else(|| self.fault("an attribute needs a value in quotes"))?;
        let value = Text {
            place: self.offset..self.pass(quote)?,
            is_literal: false,
        };
        self.take_while(u8::is_ascii_whitespace);
        Ok(Attribute { name, value })
    }
}

impl<'t> Element<'t> {
    pub fn attribute(&self, source: &'t [u8], name: &str) -> Option<&'t [u8]> {
        let attribute = self
            .attributes
            .iter()
            .find(|it| it.name == name.as_bytes())?;
        Some(&source[attribute.value.place.clone()])
    }
}

/// End to end, and with their entities replaced.
pub fn decoded(source: &[u8], texts: &[Text]) -> Snippet<'static> {
    let (mut bytes, mut origins) = (Vec::new(), Vec::new());
    for text in texts {
        let mut offset = text.place.start;
        while offset < text.place.end {
            let rest = &source[offset..text.place.end];
            let entity = entity_at(rest).filter(|_| !text.is_literal);
            let length = entity.map_or(1, |it| it.1);
            match entity {
                Some((character, _)) => bytes.extend(character.to_string().bytes()),
                None => bytes.push(rest[0]),
            }
            origins.resize(bytes.len(), offset as u32..(offset + length) as u32);
            offset += length;
        }
    }
    Snippet {
        text: bytes.into(),
        origins,
    }
}

/// With its length.
fn entity_at(text: &[u8]) -> Option<(char, usize)> {
    let rest = text.strip_prefix(b"&")?;
    let length = rest
        .iter()
        .take(LONGEST_ENTITY)
        .position(|&it| it == b';')?;
    let written = str::from_utf8(&text[..length + 2]).ok()?;
    let character = quick_xml::escape::unescape(written).ok()?.chars().next()?;
    Some((character, written.len()))
}
