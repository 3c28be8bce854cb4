//! Reports a file's statements and tokens, leaving out all that gofmt may change.

use std::borrow::Cow;
use std::ops::Range;

use covlens_model::Block;
use tree_sitter::Node;

use super::directives::{self, Directive};
use super::imports::InertImports;
use super::syntax::{self, range};
use crate::lines::LineIndex;
use crate::tree::{Role, TreeBuilder};

pub fn build(source: &[u8], lines: &LineIndex, root: Node) -> Block {
    let directives = directives::find(source, root);
    let mut reporter = Reporter {
        source,
        inert_imports: InertImports::find(source, root),
        tree: TreeBuilder::default(),
    };
    let any_within = |range: Range<u32>, is_wanted: fn(&Directive) -> bool| {
        let first = directives.partition_point(|it| it.range.start < range.start);
        let within = directives[first..].iter();
        (within.take_while(|it| it.range.start < range.end)).any(is_wanted)
    };
    let mut last_end = 0;
    for declaration in syntax::parts(root) {
        let Range { start, end } = range(declaration);
        let comments = Comments {
            has_directive_above: any_within(last_end..start, |_| true),
            has_output: any_within(start..end, |it| it.announces_output),
        };
        reporter.declaration(declaration, comments);
        last_end = end;
    }
    for Directive { range, meaning, .. } in directives {
        reporter.tree.token(range, meaning.into_bytes());
    }
    reporter.tree.finish(lines, source.len())
}

/// What comments say about a declaration.
#[derive(Clone, Copy)]
struct Comments {
    has_directive_above: bool,
    has_output: bool,
}

struct Reporter<'a> {
    source: &'a [u8],
    inert_imports: InertImports<'a>,
    tree: TreeBuilder<'a>,
}

impl<'a> Reporter<'a> {
    fn declaration(&mut self, declaration: Node, comments: Comments) {
        if declaration.kind() == "import_declaration" {
            return self.imports(declaration);
        }
        let name = (declaration.child_by_field_name("name"))
            .filter(|_| declaration.kind() == "function_declaration")
            .map(|it| String::from_utf8_lossy(self.text(it)).into_owned())
            .filter(|it| !matches!(it.as_str(), "init" | "main" | "TestMain"));
        let title = name.clone().filter(|it| runs_as_test(it, comments));
        // A directive may export it, or link it under another name.
        let known_by = Vec::from_iter(name.filter(|_| !comments.has_directive_above));
        (self.tree).part(range(declaration), Role::Statement { known_by, title });
        self.node(declaration);
    }

    /// Their order means nothing, and gofmt sorts them.
    fn imports(&mut self, declaration: Node) {
        let mut imports = Vec::new();
        syntax::descend(declaration, |node, _| {
            if node.kind() == "import_spec" && !self.inert_imports.include(node) {
                let words = syntax::parts(node).into_iter().map(|it| self.text(it));
                imports.push(words.collect::<Vec<_>>().concat());
            }
            true
        });
        imports.sort();
        if !imports.is_empty() {
            self.tree.part(range(declaration), Role::PLAIN_STATEMENT);
            self.tree.token(range(declaration), imports.join(&b'\n'));
        }
    }

    fn statement(&mut self, statement: Node) {
        match statement.kind() {
            "empty_statement" => return,
            "labeled_statement" => return self.labelled(statement),
            _ => self.tree.part(range(statement), Role::PLAIN_STATEMENT),
        }
        // A `goto` may jump over a constant or a type, and still come to code that uses it.
        if matches!(
            statement.kind(),
            "goto_statement" | "const_declaration" | "type_declaration"
        ) {
            self.bind(statement);
        }
        self.node(statement);
    }

    /// The label is a statement of its own, since the outline's statement starts after it.
    fn labelled(&mut self, statement: Node) {
        let mut parts = syntax::parts(statement).into_iter();
        if let Some(label) = parts.next() {
            self.tree.part(range(label), Role::PLAIN_STATEMENT);
            self.bind(label);
            self.node(label);
        }
        parts.for_each(|inner| self.statement(inner));
    }

    fn bind(&mut self, top: Node) {
        let mut words = Vec::new();
        syntax::descend(top, |node, _| {
            if node.child_count() == 0 && !matches!(node.kind(), "comment" | ";" | "\n") {
                words.push(self.text(node));
            }
            true
        });
        let words = String::from_utf8_lossy(&words.join(&b' ')).into_owned();
        self.tree.part(range(top), Role::Binding(words));
    }

    fn block(&mut self, block: Node, role: Role) {
        self.tree.part(range(block), role);
        self.statements(block);
    }

    fn statements(&mut self, parent: Node) {
        for statement in syntax::statements(parent) {
            self.statement(statement);
        }
    }

    fn node(&mut self, node: Node) {
        match node.kind() {
            "comment" | "\n" | "\0" | "," => {}
            "block" => self.block(node, Role::Block),
            _ if is_mere_layout(node) => self.parts(node),
            kind => {
                if node.is_named() {
                    (self.tree).part(range(node), Role::Shape(node.kind_id().into()));
                }
                if node.child_count() == 0 || kind.ends_with("string_literal") {
                    let text = self.inert_imports.path_for(node).unwrap_or(self.text(node));
                    self.tree.token(range(node), spelling(kind, text));
                } else {
                    self.children(node);
                }
            }
        }
    }

    fn parts(&mut self, node: Node) {
        for part in syntax::parts(node) {
            self.node(part);
        }
    }

    fn children(&mut self, parent: Node) {
        let is_function = syntax::is_function(parent);
        let result = parent.child_by_field_name("result");
        for child in parent.children(&mut parent.walk()) {
            match child.kind() {
                ";" if parent.kind() != "for_clause" => {}
                "block" if is_function => self.block(child, Role::FunctionBody),
                "if_statement" => {
                    self.tree.part(range(child), Role::Block);
                    self.statement(child);
                }
                ":" if syntax::is_clause(parent) => {
                    (self.tree).part(range(child).start..range(parent).end, Role::Block);
                    return self.statements(parent);
                }
                "parameter_list" if Some(child) == result => self.results(child),
                _ => self.node(child),
            }
        }
    }

    /// A single type needs no parentheses.
    fn results(&mut self, list: Node) {
        match syntax::parts(list)[..] {
            [] => {}
            [only] if only.child_by_field_name("name").is_none() => self.parts(only),
            _ => self.node(list),
        }
    }

    fn text(&self, node: Node) -> &'a [u8] {
        self.source.get(node.byte_range()).unwrap_or_default()
    }
}

/// Whether the node means just what its parts do.
fn is_mere_layout(node: Node) -> bool {
    let lacks = |field| node.child_by_field_name(field).is_none();
    match node.kind() {
        "parenthesized_expression" => true,
        // The grammar does not always give an arrow to the `chan` that Go gives it to.
        "parenthesized_type" => (syntax::parts(node).iter()).all(|it| it.kind() != "channel_type"),
        "for_clause" => lacks("initializer") && lacks("update"),
        _ => false,
    }
}

fn spelling<'a>(kind: &str, text: &'a [u8]) -> Cow<'a, [u8]> {
    match kind {
        "int_literal" | "float_literal" | "imaginary_literal" => text.to_ascii_lowercase().into(),
        "raw_string_literal" => text.iter().copied().filter(|&it| it != b'\r').collect(),
        _ => text.into(),
    }
}

/// Benchmarks, and examples that expect no output, are only compiled.
fn runs_as_test(name: &str, comments: Comments) -> bool {
    let is_a = |kind| {
        let ending = name.strip_prefix(kind);
        ending.is_some_and(|it| !it.starts_with(char::is_lowercase))
    };
    is_a("Test") || is_a("Fuzz") || (is_a("Example") && comments.has_output)
}
