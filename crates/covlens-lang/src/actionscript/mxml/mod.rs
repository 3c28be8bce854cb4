//! Finds the code in MXML: scripts, event handlers and bindings.

mod bindings;
mod events;
mod markup;

use std::collections::HashSet;

use super::lexer::Snippet;
use super::parser;
use super::syntax::{Block, Bytes, Fault, File, Function, Kind, Statement};
use events::Verdict;
use markup::{Element, Text, decoded};

/// Their content is no ActionScript, or is data that compilers read in ways of their own.
const WITHOUT_CODE: [&str; 8] = [
    "Style", "Metadata", "Private", "XML", "XMLList", "Model", "RegExp", "Library",
];

struct Reader<'t> {
    source: &'t [u8],
    file: File,
    /// Its ids, and what its scripts define.
    names: HashSet<String>,
    /// Within a plain object or the parameters of a request, which have no events.
    is_in_data: bool,
    /// What comes before the names of the language's own tags.
    language_prefix: Option<String>,
    /// That of the class which is being read.
    companion: Option<usize>,
    /// Of all code, with its white space and comments.
    taken: Vec<Bytes>,
}

pub fn read(source: &[u8]) -> Result<File, Fault> {
    let (root, comments) = markup::read(source)?;
    let mut reader = Reader {
        source,
        file: File {
            is_application: root.name.ends_with(b"Application"),
            comments: comments.clone(),
            ..File::default()
        },
        names: HashSet::new(),
        is_in_data: false,
        language_prefix: bindings::language_prefix(source, &root),
        companion: None,
        taken: comments,
    };
    reader.scripts(&root)?;
    reader.class(&root);
    Ok(reader.finish())
}

fn is_without_code(element: &Element) -> bool {
    WITHOUT_CODE.iter().any(|it| it.as_bytes() == element.name)
}

impl Reader<'_> {
    fn take(&mut self, snippet: &Snippet, code: File) {
        if !snippet.text.is_empty() {
            self.taken.push(snippet.in_file(&(0..snippet.text.len())));
        }
        self.file.statements.extend(code.statements);
        self.file.tokens.extend(code.tokens);
        self.file.comments.extend(code.comments);
    }

    fn skip(&mut self, offset: u32, reason: String) {
        self.file.skipped.push(Fault { offset, reason });
    }

    fn scripts(&mut self, element: &Element) -> Result<(), Fault> {
        let id = element.attribute(self.source, "id");
        self.names
            .extend(id.map(|it| String::from_utf8_lossy(it).into_owned()));
        if element.name == b"Script" {
            let snippet = decoded(self.source, &element.texts);
            let code = parser::file(&snippet)?;
            for statement in &code.statements {
                match &statement.kind {
                    Kind::Function(it) => self.names.extend(it.name.clone()),
                    Kind::Variables(it) => self
                        .names
                        .extend(it.declared.iter().map(|it| it.name.clone())),
                    _ => {}
                }
            }
            self.take(&snippet, code);
        }
        let mut children = element.children.iter().filter(|it| !is_without_code(it));
        children.try_for_each(|it| self.scripts(it))
    }

    fn class(&mut self, root: &Element) {
        let companion = self.add_companion(root);
        let outer = std::mem::replace(&mut self.companion, companion);
        self.element(root, "");
        self.companion = outer;
    }

    /// `owner` names the element around it.
    fn element(&mut self, element: &Element, owner: &str) {
        if element.name == b"Script" || is_without_code(element) {
            return;
        }
        match element.name {
            b"Component" => return element.children.iter().for_each(|it| self.class(it)),
            b"Binding" => return self.binding_tag(element),
            _ => {}
        }
        let id = element.attribute(self.source, "id");
        let name = String::from_utf8_lossy(id.unwrap_or(element.name));
        let was_in_data = self.is_in_data;
        self.is_in_data = match element.name {
            b"Object" | b"request" | b"arguments" | b"headers" => true,
            [b'A'..=b'Z', ..] => false,
            _ => was_in_data,
        };
        for it in element
            .attributes
            .iter()
            .filter(|it| !it.name.starts_with(b"xmlns"))
        {
            self.value(&name, it.name, std::slice::from_ref(&it.value));
        }
        let is_property = element.name.first().is_some_and(u8::is_ascii_lowercase);
        if is_property && element.children.is_empty() {
            self.value(owner, element.name, &element.texts);
        } else {
            self.bindings(&element.texts);
        }
        element
            .children
            .iter()
            .for_each(|it| self.element(it, &name));
        self.is_in_data = was_in_data;
    }

    /// That of a property or an event. Its name may end in a dot and a state.
    fn value(&mut self, owner: &str, name: &[u8], texts: &[Text]) {
        let event = name.split(|&it| it == b'.').next().unwrap_or_default();
        let snippet = decoded(self.source, texts);
        let may_be_code = !self.is_in_data && !snippet.text.is_empty();
        let code = may_be_code.then(|| parser::function_body(&snippet));
        let (offset, name) = (snippet.start_in_file(0), String::from_utf8_lossy(name));
        let Some(Ok(code)) = code else {
            return self.bindings(texts);
        };
        match events::judge(event, &code, self.source, &self.names) {
            Verdict::Code => self.handler(format!("{owner}/{name}"), &snippet, code),
            Verdict::Unsure => {
                self.skip(
                    offset,
                    format!("`{name}`, which may be a handler or a text"),
                );
            }
            Verdict::Text => self.bindings(texts),
        }
    }

    fn handler(&mut self, name: String, snippet: &Snippet, mut code: File) {
        let (Some(first), Some(last)) = (code.tokens.first(), code.tokens.last()) else {
            return;
        };
        let bytes = first.bytes.start..last.bytes.end;
        let function = Function {
            name: Some(name),
            bytes: bytes.clone(),
            name_offset: bytes.start,
            body: Block {
                bytes: bytes.clone(),
                statements: std::mem::take(&mut code.statements),
            },
        };
        code.statements.push(Statement {
            head: bytes.start..bytes.start,
            ..Statement::new(bytes, Kind::Function(function))
        });
        self.take(snippet, code);
    }

    fn finish(mut self) -> File {
        let (file, length) = (&mut self.file, self.source.len() as u32);
        file.statements.sort_by_key(|it| it.bytes.start);
        file.tokens.sort_by_key(|it| it.bytes.start);
        file.comments.sort_by_key(|it| it.start);
        self.taken.sort_by_key(|it| it.start);
        let mut offset = if self.source.starts_with("\u{feff}".as_bytes()) {
            3
        } else {
            0
        };
        for next in self
            .taken
            .into_iter()
            .chain(std::iter::once(length..length))
        {
            let gap = &self.source[offset as usize..next.start.max(offset) as usize];
            for line in gap.split_inclusive(|it| matches!(it, b'\n' | b'\r')) {
                let start = offset + (line.len() - line.trim_ascii_start().len()) as u32;
                let piece = start..start + line.trim_ascii().len() as u32;
                file.markup.extend((!piece.is_empty()).then_some(piece));
                offset += line.len() as u32;
            }
            offset = offset.max(next.end);
        }
        self.file
    }
}
