//! A file's statements as a tree, in no language's terms, for comparing two versions of it.
//! It is made on request and never stored.

use crate::{ContentHash, Position, Span};

/// A run of statements. A whole file is one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub span: Span,
    pub is_function_body: bool,
    /// Sums up what holds for a whole function wherever it stands, such as its local names.
    pub bindings: u64,
    pub nodes: Vec<Node>,
}

/// A statement, a declaration, or a comment that some tool obeys.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub span: Span,
    /// Of all but the content of its blocks. Layout and plain comments do not change it.
    pub head: ContentHash,
    /// The same, with its blocks.
    pub whole: ContentHash,
    /// The lines on which its head has code, ascending.
    pub lines: Vec<u32>,
    pub blocks: Vec<Block>,
    /// If there are any, it does nothing where it stands, and only code with one of these words
    /// can tell that it changed. A plain function's definition is such a node.
    pub known_by: Vec<String>,
    /// Its part of a test's id, if it declares a test or a group of tests.
    pub title: Option<String>,
    /// In a file of tests, it may rule the tests of other files too, as a global hook does.
    pub is_for_all_tests: bool,
}

impl Block {
    /// The tree of a file that does not exist.
    pub fn empty() -> Self {
        let start = Position { line: 1, column: 0 };
        Self {
            span: Span { start, end: start },
            is_function_body: false,
            bindings: 0,
            nodes: Vec::new(),
        }
    }

    /// Whether the two differ in nothing but layout and plain comments.
    pub fn means_same_as(&self, other: &Self) -> bool {
        let hash = |node: &Node| node.whole;
        self.nodes.iter().map(hash).eq(other.nodes.iter().map(hash))
    }

    /// The nodes that hold the position, outermost first.
    pub fn nodes_around(&self, position: Position) -> impl Iterator<Item = &Node> {
        std::iter::successors(self.node_at(position), move |node| {
            node.blocks.iter().find_map(|it| it.node_at(position))
        })
    }

    fn node_at(&self, position: Position) -> Option<&Node> {
        let before = self.nodes.partition_point(|it| it.span.end <= position);
        self.nodes
            .get(before)
            .filter(|it| it.span.contains(position))
    }
}

impl Node {
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Self> {
        self.blocks.iter().flat_map(|block| &block.nodes)
    }

    /// `nodes` and all those within them, in the order of the text.
    pub fn with_descendants(nodes: &[Self]) -> Vec<&Self> {
        let mut all = Vec::new();
        let mut waiting: Vec<&Self> = nodes.iter().rev().collect();
        while let Some(node) = waiting.pop() {
            all.push(node);
            waiting.extend(node.children().rev());
        }
        all
    }
}
