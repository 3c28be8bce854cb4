//! Walks through XML as it streams in. A DTD is passed over, so no entity is ever looked up.

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Input, quoted};
use crate::limits;

/// Of a longer text only so much is kept, give or take a piece.
const KEPT_TEXT_BYTES: usize = 1 << 16;

/// The one that the XML declaration at `start` names, or else UTF-8.
pub fn encoding(start: &[u8]) -> &'static Encoding {
    let declared = match Reader::from_reader(start).read_event() {
        Ok(Event::Decl(declaration)) => declaration.encoder(),
        _ => None,
    };
    // Text that is really in UTF-16 has a byte order mark, and that goes first.
    declared.map_or(UTF_8, Encoding::output_encoding)
}

/// The names of the first two elements, which tell the format.
pub struct Opening {
    pub root: String,
    pub first_child: String,
}

impl Opening {
    pub fn of(start: &str) -> Self {
        let mut reader = Reader::from_str(start);
        let mut next_name = || {
            loop {
                match reader.read_event() {
                    Ok(Event::Start(tag) | Event::Empty(tag)) => return name_of(&tag).to_owned(),
                    Ok(Event::Eof) | Err(_) => return String::new(),
                    Ok(_) => {}
                }
            }
        };
        Self {
            root: next_name(),
            first_child: next_name(),
        }
    }
}

pub enum Step<'a> {
    Open(Element<'a>),
    Close {
        name: &'a str,
        /// What stands in it after its last child.
        text: &'a str,
    },
}

pub struct Element<'a> {
    pub name: &'a str,
    /// Empty for the root.
    pub parent: &'a str,
    tag: &'a BytesStart<'a>,
}

impl<'a> Element<'a> {
    pub fn attributes<const N: usize>(
        &self,
        names: [&str; N],
    ) -> Result<[Option<Cow<'a, str>>; N]> {
        let mut values = [const { None }; N];
        for attribute in self.tag.attributes().with_checks(false) {
            let attribute = attribute?;
            if let Some(index) = names.iter().position(|&it| it == attribute.key.as_ref()) {
                values[index] = Some(attribute.normalized_value(XmlVersion::Implicit1_0)?);
            }
        }
        Ok(values)
    }

    pub fn required(&self, name: &str) -> Result<Cow<'a, str>> {
        let [value] = self.attributes([name])?;
        self.require(name, value)
    }

    /// For a value that `attributes` has given.
    pub fn require(&self, name: &str, value: Option<Cow<'a, str>>) -> Result<Cow<'a, str>> {
        value.ok_or_else(|| anyhow!("<{}> lacks `{name}`", self.name))
    }
}

/// An empty element is opened and closed too. Adds its line to an error.
pub fn walk(input: &mut Input, mut visit: impl FnMut(Step) -> Result<()>) -> Result<()> {
    let mut walk = Walk::default();
    let mut reader = Reader::from_reader(input);
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        reader.get_mut().begin_piece();
        let event = reader.read_event_into(&mut buffer);
        let step = event.map_err(|it| anyhow!("{it}"));
        let has_ended = step.and_then(|event| walk.take(&event, &mut visit));
        if has_ended.with_context(|| format!("line {}", reader.get_ref().line()))? {
            return Ok(());
        }
    }
}

#[derive(Default)]
struct Walk {
    /// Outermost first.
    open: Vec<String>,
    text: String,
    has_root: bool,
}

impl Walk {
    /// Returns whether the document has ended.
    fn take(&mut self, event: &Event, visit: &mut impl FnMut(Step) -> Result<()>) -> Result<bool> {
        match event {
            Event::Start(tag) => {
                self.open(tag, visit)?;
                self.open.push(name_of(tag).to_owned());
            }
            Event::Empty(tag) => {
                self.open(tag, visit)?;
                self.close(name_of(tag), visit)?;
            }
            Event::End(_) => {
                let name = self.open.pop().unwrap_or_default();
                self.close(&name, visit)?;
            }
            Event::Text(text) if self.open.is_empty() => {
                let text = text.trim_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
                ensure!(text.is_empty(), "{} stands outside the root", quoted(text));
            }
            Event::Text(text) => self.add_text(text),
            Event::CData(text) => self.add_text(text),
            Event::GeneralRef(reference) => self.add_text(&resolved(reference)?),
            Event::Eof => match self.open.last() {
                Some(name) => bail!("it is cut short within <{name}>"),
                None if !self.has_root => bail!("it is cut short before its first element"),
                None => return Ok(true),
            },
            _ => {}
        }
        Ok(false)
    }

    fn open(&mut self, tag: &BytesStart, visit: &mut impl FnMut(Step) -> Result<()>) -> Result<()> {
        ensure!(
            self.open.len() < limits::XML_DEPTH,
            "elements are nested more than {} deep",
            limits::XML_DEPTH
        );
        ensure!(
            !self.has_root || !self.open.is_empty(),
            "a second document follows the first; give each in a file of its own"
        );
        self.has_root = true;
        self.text.clear();
        visit(Step::Open(Element {
            name: name_of(tag),
            parent: self.innermost(),
            tag,
        }))
    }

    fn close(&mut self, name: &str, visit: &mut impl FnMut(Step) -> Result<()>) -> Result<()> {
        if self.text.contains('\r') {
            self.text = self.text.replace("\r\n", "\n");
        }
        visit(Step::Close {
            name,
            text: &self.text,
        })?;
        self.text.clear();
        Ok(())
    }

    fn innermost(&self) -> &str {
        self.open.last().map_or("", String::as_str)
    }

    fn add_text(&mut self, text: &str) {
        if self.text.len() < KEPT_TEXT_BYTES {
            self.text.push_str(text);
        }
    }
}

fn name_of<'a>(tag: &'a BytesStart) -> &'a str {
    tag.local_name().into_inner()
}

fn resolved(reference: &BytesRef) -> Result<String> {
    if reference.is_char_ref() {
        // Test runners write whatever a test has printed, such as `&#0;`.
        let character = reference.resolve_char_ref().ok().flatten();
        return Ok(character.unwrap_or(char::REPLACEMENT_CHARACTER).into());
    }
    let text = quick_xml::escape::resolve_xml_entity(reference);
    let text =
        text.with_context(|| format!("the entity {} is not XML's own", quoted(reference)))?;
    Ok(text.to_owned())
}
