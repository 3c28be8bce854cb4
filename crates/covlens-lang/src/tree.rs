//! Makes the language-neutral tree of a file from what its parser found.
//!
//! A language reports its nodes, outer ones first, and its tokens. Every token that it reports ends
//! up in some hash, so a mistake in the nodes can only make a change look larger than it is.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use covlens_model::{Block, ContentHash, Node};

use crate::lines::LineIndex;

pub(crate) enum Role {
    /// Any node of the parser's tree, by a number for its kind. With these, tokens that only give
    /// structure, such as parentheses, can be left out.
    Shape(u32),
    /// See `Node` for the fields.
    Statement {
        known_by: Vec<String>,
        title: Option<String>,
    },
    /// A token that stands right in a block, such as a directive, becomes a statement of its own.
    Block,
    FunctionBody,
    /// Something that holds for the whole function around it, such as a local name or `yield`.
    Binding(String),
    /// Sets `Node::is_for_all_tests` on the innermost statement around it.
    ForAllTests,
}

impl Role {
    pub const PLAIN_STATEMENT: Self = Self::Statement {
        known_by: Vec::new(),
        title: None,
    };
}

#[derive(Default)]
pub(crate) struct TreeBuilder<'a> {
    parts: Vec<(Range<u32>, Role)>,
    tokens: Vec<(Range<u32>, Cow<'a, [u8]>)>,
}

impl<'a> TreeBuilder<'a> {
    /// Of parts with the same range, the first is the outer one.
    pub fn part(&mut self, range: Range<u32>, role: Role) {
        self.parts.push((range, role));
    }

    /// `text` is the same for all spellings that mean the same.
    pub fn token(&mut self, range: Range<u32>, text: impl Into<Cow<'a, [u8]>>) {
        self.tokens.push((range, text.into()));
    }

    pub fn finish(mut self, lines: &LineIndex, length: usize) -> Block {
        (self.parts).sort_by_key(|(range, _)| (range.start, Reverse(range.end)));
        self.tokens.sort_by_key(|(range, _)| range.start);
        let mut sweep = Sweep {
            lines,
            open: Vec::new(),
            nodes: Vec::new(),
            blocks: vec![empty_block(lines, 0..length as u32, false)],
        };
        let mut tokens = self.tokens.into_iter().peekable();
        for (range, role) in self.parts {
            while let Some((place, text)) = tokens.next_if(|(it, _)| it.start < range.start) {
                sweep.token(place, &text);
            }
            sweep.part(range, role);
        }
        for (place, text) in tokens {
            sweep.token(place, &text);
        }
        sweep.close_up_to(u32::MAX);
        sweep.blocks.remove(0)
    }
}

fn empty_block(lines: &LineIndex, range: Range<u32>, is_function_body: bool) -> Block {
    Block {
        span: lines.span(range),
        is_function_body,
        bindings: 0,
        nodes: Vec::new(),
    }
}

/// Goes through the text once. Blocks and nodes alternate, starting with the file's block.
struct Sweep<'l> {
    lines: &'l LineIndex,
    /// The parts around the current place, with their ends.
    open: Vec<(u32, Open)>,
    nodes: Vec<OpenNode>,
    blocks: Vec<Block>,
}

#[derive(Clone, Copy)]
enum Open {
    Shape,
    Node,
    Block,
}

struct OpenNode {
    node: Node,
    head: Vec<u8>,
}

/// What each piece of a head starts with, so that no two heads are spelt alike.
#[repr(u8)]
enum Tag {
    Token,
    Shape,
    ShapeEnd,
    Block,
}

impl Sweep<'_> {
    /// `None` right inside a block.
    fn node(&mut self) -> Option<&mut OpenNode> {
        let is_in_node = self.nodes.len() == self.blocks.len();
        self.nodes.last_mut().filter(|_| is_in_node)
    }

    fn write(&mut self, tag: Tag, bytes: &[u8]) {
        if let Some(OpenNode { head, .. }) = self.node() {
            head.push(tag as u8);
            head.extend((bytes.len() as u32).to_le_bytes());
            head.extend(bytes);
        }
    }

    fn token(&mut self, range: Range<u32>, text: &[u8]) {
        self.close_up_to(range.start);
        if self.node().is_none() {
            self.part(range.clone(), Role::PLAIN_STATEMENT);
        }
        self.write(Tag::Token, text);
        let first = self.lines.line(range.start);
        let last = self.lines.line(range.end.saturating_sub(1)).max(first);
        if let Some(OpenNode { node, .. }) = self.node() {
            let next = node.lines.last().map_or(first, |it| first.max(it + 1));
            node.lines.extend(next..=last);
        }
    }

    fn part(&mut self, range: Range<u32>, role: Role) {
        self.close_up_to(range.start);
        let is_in_node = self.node().is_some();
        match role {
            Role::Binding(name) => self.bind(&name),
            Role::ForAllTests => {
                if let Some(OpenNode { node, .. }) = self.nodes.last_mut() {
                    node.is_for_all_tests = true;
                }
            }
            Role::Shape(kind) if is_in_node => {
                self.write(Tag::Shape, &kind.to_le_bytes());
                self.open.push((range.end, Open::Shape));
            }
            Role::Statement { known_by, title } if !is_in_node => {
                let unhashed = ContentHash([0; 16]);
                let node = Node {
                    span: self.lines.span(range.clone()),
                    head: unhashed,
                    whole: unhashed,
                    lines: Vec::new(),
                    blocks: Vec::new(),
                    known_by,
                    title,
                    is_for_all_tests: false,
                };
                let head = Vec::new();
                self.nodes.push(OpenNode { node, head });
                self.open.push((range.end, Open::Node));
            }
            Role::Block | Role::FunctionBody => {
                if !is_in_node {
                    self.part(range.clone(), Role::PLAIN_STATEMENT);
                }
                self.write(Tag::Block, &[]);
                self.open.push((range.end, Open::Block));
                let is_body = matches!(role, Role::FunctionBody);
                self.blocks.push(empty_block(self.lines, range, is_body));
            }
            Role::Shape(_) | Role::Statement { .. } => {}
        }
    }

    fn bind(&mut self, name: &str) {
        if let Some(body) = self.blocks.iter_mut().rfind(|it| it.is_function_body) {
            let hash = u128::from_le_bytes(ContentHash::of(name.as_bytes()).0);
            body.bindings = body.bindings.wrapping_add(hash as u64);
        }
    }

    fn close_up_to(&mut self, offset: u32) {
        while let Some((_, kind)) = self.open.pop_if(|(end, _)| *end <= offset) {
            match kind {
                Open::Shape => self.write(Tag::ShapeEnd, &[]),
                Open::Node => self.close_node(),
                Open::Block => {
                    let block = self.blocks.pop();
                    if let Some(OpenNode { node, .. }) = self.node() {
                        node.blocks.extend(block);
                    }
                }
            }
        }
    }

    fn close_node(&mut self) {
        let (Some(OpenNode { mut node, mut head }), Some(block)) =
            (self.nodes.pop(), self.blocks.last_mut())
        else {
            return;
        };
        node.head = ContentHash::of(&head);
        head.clear();
        head.extend(node.head.0);
        for inner in &node.blocks {
            head.extend((inner.nodes.len() as u32).to_le_bytes());
            head.extend(inner.nodes.iter().flat_map(|child| child.whole.0));
        }
        node.whole = ContentHash::of(&head);
        block.nodes.push(node);
    }
}
