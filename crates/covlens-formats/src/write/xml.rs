//! What the XML formats share.

use std::io::{self, Write};

use covlens_analysis::FileCoverage;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

use super::Omissions;
use super::listing::Listing;

type Attributes<'a> = [(&'a str, String)];

/// A document that is well-formed whatever text goes into it.
pub struct Document<'a>(quick_xml::Writer<&'a mut dyn Write>);

impl<'a> Document<'a> {
    pub fn write(
        out: &'a mut dyn Write,
        root: &str,
        attributes: &Attributes,
        children: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut document = Self(quick_xml::Writer::new_with_indent(out, ' ', 2));
        let declaration = BytesDecl::new("1.0", Some("UTF-8"), None);
        document.0.write_event(Event::Decl(declaration))?;
        document.parent(root, attributes, children)?;
        writeln!(document.0.get_mut())
    }

    pub fn parent(
        &mut self,
        name: &str,
        attributes: &Attributes,
        children: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        self.0.write_event(Event::Start(tag(name, attributes)))?;
        children(self)?;
        self.0.write_event(Event::End(BytesEnd::new(name)))
    }

    pub fn empty(&mut self, name: &str, attributes: &Attributes) -> io::Result<()> {
        self.0.write_event(Event::Empty(tag(name, attributes)))
    }

    pub fn text(&mut self, name: &str, attributes: &Attributes, text: &str) -> io::Result<()> {
        let text = allowed(text);
        self.parent(name, attributes, |document| {
            document.0.write_event(Event::Text(BytesText::new(&text)))
        })
    }
}

fn tag<'a>(name: &'a str, attributes: &Attributes) -> BytesStart<'a> {
    let mut tag = BytesStart::new(name);
    for (key, value) in attributes {
        tag.push_attribute((*key, allowed(value).as_str()));
    }
    tag
}

/// XML 1.0 cannot hold these even as references.
fn is_forbidden(character: char) -> bool {
    matches!(character, '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}')
        && !matches!(character, '\t' | '\n' | '\r')
}

/// With forbidden characters spelt out, as in `\u{1b}`.
pub fn allowed(text: &str) -> String {
    let mut allowed = String::with_capacity(text.len());
    for character in text.chars() {
        match is_forbidden(character) {
            true => allowed.extend(character.escape_unicode()),
            false => allowed.push(character),
        }
    }
    allowed
}

/// For a format that hangs everything on a file's lines.
pub fn listing<'a>(coverage: &FileCoverage<'a>, omissions: &mut Omissions) -> Option<Listing<'a>> {
    let listing = Listing::of(coverage, omissions)?;
    let path = &listing.file.path;
    if path.as_str().contains(is_forbidden) {
        omissions.add("files with a control character in their path", path);
        return None;
    }
    if listing.lines.is_empty() {
        omissions.add("files that have functions or branches, but no lines", path);
        return None;
    }
    Some(listing)
}
