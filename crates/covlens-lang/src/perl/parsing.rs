//! Gets a syntax tree with no error in it, or none.
//!
//! What the parser makes of the text after an error is a guess. So a sub that does not parse is
//! found by its layout, and the parser is shown an empty body in its place.

use std::ops::Range;

use memchr::memmem;
use tree_sitter::{Node, Tree};

use super::syntax;
use crate::lines::LineIndex;
use crate::nodes::{self, descend, range};
use crate::unreadable::{UNPARSED, too_deep_reason};
use crate::{MAX_NESTING, Unreadable};

const SUBS_WITHOUT_KEYWORD: [&str; 2] = ["AUTOLOAD", "DESTROY"];
const CARP_NAMES: [&str; 2] = ["croak", "confess"];
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct File<'a> {
    pub source: &'a [u8],
    pub lines: LineIndex,
    /// Carp's functions that throw, but for those that the file defines itself.
    pub carp_names: Vec<&'static str>,
    tree: Tree,
    /// With their braces.
    unparsed_bodies: Vec<Range<usize>>,
}

impl<'a> File<'a> {
    pub fn read(source: &'a [u8]) -> Result<Self, Unreadable> {
        // Only LF ends a line in Perl.
        let without_returns = source.iter().map(|&it| if it == b'\r' { b' ' } else { it });
        let lines = LineIndex::new(&Vec::from_iter(without_returns));
        let unreadable =
            |offset: usize, reason: &str| Unreadable::at(lines.line(offset as u32), reason);
        if source.iter().take(4).any(|&byte| byte == 0) {
            return Err(unreadable(0, "it is in UTF-16, or is no text"));
        }

        let too_deep = too_deep_reason();
        if let Some(offset) = too_many_open_brackets_at(source) {
            return Err(unreadable(offset, &too_deep));
        }

        let mut text = legible(source);
        let mut tree = parse(&text);
        if let Some(offset) = nodes::too_deep_at(tree.root_node()) {
            return Err(unreadable(offset, &too_deep));
        }
        let mut unparsed_bodies = Vec::new();
        if let Some(first) = first_flaw(tree.root_node()) {
            unparsed_bodies = blank_unparsed_subs(&mut text);
            if unparsed_bodies.is_empty() {
                return Err(unreadable(first, UNPARSED));
            }
            tree = parse(&text);
            let root = tree.root_node();
            let mut starts = unparsed_bodies.iter().map(|body| body.start);
            let flaw = first_flaw(root).or_else(|| starts.find(|&it| !is_body_or_pod(root, it)));
            if let Some(offset) = flaw.or_else(|| nodes::too_deep_at(root)) {
                return Err(unreadable(offset, UNPARSED));
            }
        }
        let is_defined = |name| memmem::find(source, format!("sub {name}").as_bytes()).is_some();
        Ok(Self {
            source,
            lines,
            carp_names: Vec::from_iter(CARP_NAMES.into_iter().filter(|&it| !is_defined(it))),
            tree,
            unparsed_bodies,
        })
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    pub fn is_unparsed(&self, body: Node) -> bool {
        let bodies = &self.unparsed_bodies;
        (bodies.binary_search_by_key(&body.start_byte(), |it| it.start)).is_ok()
    }

    pub fn bytes(&self, node: Node) -> &'a [u8] {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    /// Empty if it is not UTF-8.
    pub fn text(&self, node: Node) -> &'a str {
        str::from_utf8(self.bytes(node)).unwrap_or_default()
    }

    pub fn function_name(&self, function: Node) -> &'a str {
        let whole = self.bytes(function);
        let mut names = SUBS_WITHOUT_KEYWORD.into_iter();
        let written = syntax::field(function, "name").map_or("<sub>", |it| self.text(it));
        (names.find(|it| whole.starts_with(it.as_bytes()))).unwrap_or(written)
    }

    pub fn line(&self, node: Node) -> u32 {
        self.lines.line(range(node).start)
    }
}

/// The parser would take minutes over such a text.
fn too_many_open_brackets_at(source: &[u8]) -> Option<usize> {
    let mut depth: usize = 0;
    source.iter().position(|byte| {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_NESTING
    })
}

/// A text of the same length that the parser can decode, and knows the syntax of.
fn legible(source: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(source.len());
    for chunk in source.utf8_chunks() {
        text.extend(
            chunk
                .valid()
                .bytes()
                .map(|it| if it == 0 { b'_' } else { it }),
        );
        text.extend(chunk.invalid().iter().map(|_| b'_'));
    }
    if text.starts_with(BYTE_ORDER_MARK) {
        text[..BYTE_ORDER_MARK.len()].fill(b'\n');
    }
    for line in text.split_mut(|&byte| byte == b'\n') {
        let is_declared = |name: &str| {
            let rest = line.strip_prefix(name.as_bytes());
            rest.is_some_and(|it| it.trim_ascii_start().starts_with(b"{"))
        };
        if SUBS_WITHOUT_KEYWORD.into_iter().any(is_declared) {
            line[..4].copy_from_slice(b"sub ");
        }
        join_here_document_marks(line);
    }
    text
}

/// The parser would let `<< "END"` start at its quote, and a probe would then go after the `<<`.
fn join_here_document_marks(line: &mut [u8]) {
    for gap in Vec::from_iter(memchr::memmem::find_iter(line, b"<<").map(|it| it + 2)) {
        let rest = &line[gap..];
        if let [b' ' | b'\t', ..] = rest
            && let [b'"' | b'\'' | b'`', ..] = rest.trim_ascii_start()
        {
            line[gap] = b'~';
        }
    }
}

fn parse(text: &[u8]) -> Tree {
    nodes::parse(ts_parser_perl::LANGUAGE.into(), text)
}

/// The offset of the first error, or of the first place where the parser made up a token.
fn first_flaw(root: Node) -> Option<usize> {
    let mut found = None;
    descend(root, |node, _| {
        let is_made_up =
            node.byte_range().is_empty() && matches!(node.kind(), ")" | "]" | "}" | "method");
        if node.is_error() || node.is_missing() || is_made_up {
            found.get_or_insert(node.start_byte());
        } else if matches!(node.kind(), "source_file" | "block" | "block_statement") {
            found = found.or_else(|| Some(unterminated_statement(node)?.end_byte()));
        }
        // No probe goes into quoted text, so it only matters where that ends.
        found.is_none() && (node.has_error() || !syntax::is_quoted(node))
    });
    found.or(root.has_error().then_some(0))
}

fn unterminated_statement(block: Node) -> Option<Node> {
    let children = syntax::children(block);
    let pair = children.windows(2).find(|pair| {
        let statement = syntax::unlabelled(pair[0]).0;
        let needs_semicolon = statement.is_some_and(|it| match it.kind() {
            "expression_statement" => pair[0].kind() != "statement_label",
            // Without a variable it is a call of a library's function.
            "try_statement" => {
                it.child_by_field_name("catch_expr").is_none()
                    && it.child_by_field_name("catch_block").is_some()
            }
            _ => false,
        });
        needs_semicolon && !matches!(pair[1].kind(), ";" | "}" | "eof_marker")
    });
    pair.map(|pair| pair[0])
}

fn is_body_or_pod(root: Node, offset: usize) -> bool {
    let Some(node) = root.named_descendant_for_byte_range(offset, offset + 1) else {
        return false;
    };
    let is_body = node.start_byte() == offset && node.parent().is_some_and(syntax::is_function);
    is_body || matches!(node.kind(), "pod" | "data_section")
}

/// Returns the bodies that it has emptied.
fn blank_unparsed_subs(text: &mut [u8]) -> Vec<Range<usize>> {
    let mut bodies = Vec::new();
    for sub in subs_by_layout(text) {
        let brace = memchr::memchr(b'{', &text[sub.clone()]);
        let has_flaw = || first_flaw(parse(&text[sub.clone()]).root_node()).is_some();
        if let Some(brace) = brace.filter(|_| has_flaw()) {
            let body = sub.start + brace..sub.end;
            text[body.start + 1..body.end - 1].fill(b' ');
            bodies.push(body);
        }
    }
    bodies
}

/// Each goes from a line that starts with `sub` to a brace that ends this line, or else to the
/// next one that is indented alike.
fn subs_by_layout(text: &[u8]) -> Vec<Range<usize>> {
    let mut subs = Vec::new();
    let mut open: Option<(usize, &[u8])> = None;
    let mut offset = 0;
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let code = line.trim_ascii();
        let indentation = &line[..line.len() - line.trim_ascii_start().len()];
        let start = offset + indentation.len();
        offset += line.len();
        if open.is_some_and(|(_, outer)| outer != indentation) {
            continue;
        }
        if code.starts_with(b"sub ") && code.ends_with(b"}") {
            subs.push(start..start + code.len());
            open = None;
        } else if code.starts_with(b"sub ") {
            open = Some((start, indentation));
        } else if code.starts_with(b"}") {
            subs.extend(open.take().map(|(first, _)| first..start + 1));
        }
    }
    subs
}
