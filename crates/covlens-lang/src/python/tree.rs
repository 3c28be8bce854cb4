//! A module as the tree by which two versions of it are compared.

use std::collections::HashSet;
use std::ops::Range;

use covlens_model::Block;
use ruff_python_ast::token::{Token, TokenKind, Tokens};
use ruff_python_ast::visitor::source_order::{self, SourceOrderVisitor, TraversalSignal};
use ruff_python_ast::{
    AnyNodeRef, AnyStringFlags, ElifElseClause, Expr, FStringPart, ModModule, Stmt, StringFlags,
};
use ruff_python_parser::Parsed;
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::syntax::{self, bytes_of};
use super::{comments, definitions};
use crate::lines::LineIndex;
use crate::tree::{Role, TreeBuilder};

pub fn build(text: &str, parsed: &Parsed<ModModule>) -> Block {
    let module = parsed.suite();
    let mut reporter = Reporter {
        text,
        tokens: parsed.tokens(),
        tree: TreeBuilder::default(),
        strings: Vec::new(),
        owners: Vec::new(),
        bound: Vec::new(),
        generators: HashSet::new(),
        docstring: syntax::docstring(module).map(Ranged::range),
        defers_annotations: definitions::defers_annotations(module),
    };
    source_order::walk_body(&mut reporter, module);
    reporter.add_plain_tokens();
    (reporter.tree).finish(&LineIndex::new(text.as_bytes()), text.len())
}

struct Reporter<'a> {
    text: &'a str,
    tokens: &'a Tokens,
    tree: TreeBuilder<'a>,
    /// Strings that stand in the tree by their value, in place of their tokens.
    strings: Vec<TextRange>,
    /// The compound statements around the current place.
    owners: Vec<&'a Stmt>,
    /// For each function around the current place, the names that it is known to bind.
    bound: Vec<HashSet<String>>,
    /// The latest docstring that nothing reads unasked.
    docstring: Option<TextRange>,
    defers_annotations: bool,
    /// The places of their names.
    generators: HashSet<TextRange>,
}

impl<'a> Reporter<'a> {
    fn is_directive(&self, token: &Token) -> bool {
        let comment = &self.text[token.range()];
        token.kind() == TokenKind::Comment
            && (comments::is_directive(comment)
                || (token.start() == TextSize::new(0) && comment.starts_with("#!")))
    }

    /// A directive at the end of a statement's last line belongs to the statement.
    fn with_directive(&self, range: TextRange) -> Range<u32> {
        let next = self.tokens.partition_point(|it| it.start() < range.end());
        let directive = self.tokens.get(next).filter(|it| self.is_directive(it));
        bytes_of(directive.map_or(range, |it| range.cover(it.range())))
    }

    fn add_plain_tokens(&mut self) {
        self.strings.sort_by_key(Ranged::start);
        for token in self.tokens.iter() {
            let before = self
                .strings
                .partition_point(|it| it.start() <= token.start());
            let last_string = self.strings[..before].last();
            let counts = match token.kind() {
                _ if last_string.is_some_and(|it| it.contains(token.start())) => false,
                TokenKind::Comment => self.is_directive(token),
                TokenKind::Newline
                | TokenKind::NonLogicalNewline
                | TokenKind::Indent
                | TokenKind::Dedent
                | TokenKind::Lpar
                | TokenKind::Rpar
                | TokenKind::Comma
                | TokenKind::Semi
                | TokenKind::EndOfFile => false,
                _ => true,
            };
            if counts {
                let text = self.text[token.range()].as_bytes();
                self.tree.token(bytes_of(token.range()), text);
            }
        }
    }

    /// What a string holds, whatever its quotes. `None` for any other expression.
    fn content_of(&self, expression: &Expr) -> Option<Vec<u8>> {
        let spelling = || self.text[expression.range()].as_bytes().to_vec();
        Some(match expression {
            // The parser gives this character for any lone surrogate.
            Expr::StringLiteral(string) if string.value.to_str().contains('\u{FFFD}') => spelling(),
            Expr::StringLiteral(string) => format!("'{}", string.value.to_str()).into_bytes(),
            Expr::BytesLiteral(bytes) => bytes.value.bytes().collect(),
            Expr::FString(string) => {
                let parts = string.value.iter().map(|part| self.unquoted(part));
                parts.collect::<Vec<_>>().join(&0xFF)
            }
            Expr::TString(_) => spelling(),
            _ => return None,
        })
    }

    /// Even spaces count inside an f-string, since `{x = }` prints them.
    fn unquoted(&self, part: &FStringPart) -> Vec<u8> {
        let flags: AnyStringFlags = match part {
            FStringPart::Literal(literal) => literal.flags.into(),
            FStringPart::FString(string) => string.flags.into(),
        };
        let range = part.range();
        let inside = range
            .add_start(flags.opener_len())
            .sub_end(flags.closer_len());
        format!("{}'{}", flags.prefix(), &self.text[inside]).into_bytes()
    }

    fn role_of(&self, statement: &Stmt) -> Role {
        let is_in_classes_only = self.owners.iter().all(|it| it.is_class_def_stmt());
        let known_by = match statement {
            _ if self.docstring == Some(statement.range()) => {
                definitions::docstring_readers(&self.text[statement.range()])
            }
            Stmt::FunctionDef(function) if is_in_classes_only => {
                definitions::function_knowers(function, self.defers_annotations)
            }
            _ => Vec::new(),
        };
        let title = is_in_classes_only.then(|| definitions::test_title(self.text, statement));
        Role::Statement {
            known_by,
            title: title.flatten().map(str::to_owned),
        }
    }

    fn bind(&mut self, name: &str, place: TextRange) {
        let names = self.bound.last_mut();
        if names.is_some_and(|names| names.insert(name.to_owned())) {
            (self.tree).part(bytes_of(place), Role::Binding(name.to_owned()));
        }
    }

    /// A generator's callers run none of its body, so being one counts as part of its head.
    fn note_generator(&mut self) {
        let function = self
            .owners
            .iter()
            .rev()
            .find_map(|it| it.as_function_def_stmt());
        if let Some(name) = function
            .map(|it| it.name.range())
            .filter(|&it| self.generators.insert(it))
        {
            self.tree.token(bytes_of(name), &b"yield"[..]);
        }
    }

    fn note_bindings(&mut self, node: AnyNodeRef) {
        if let Some(name) = definitions::name_bound_by(node) {
            self.bind(name, node.range());
        }
        match node {
            AnyNodeRef::ExprYield(_) | AnyNodeRef::ExprYieldFrom(_) => {
                self.bind("yield", node.range());
                self.note_generator();
            }
            AnyNodeRef::StmtGlobal(_) | AnyNodeRef::StmtNonlocal(_) => {
                self.bind(&self.text[node.range()], node.range());
            }
            _ => {}
        }
    }
}

impl<'a> SourceOrderVisitor<'a> for Reporter<'a> {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        // Brackets with nothing in them have no token to hold on to.
        if !matches!(node, AnyNodeRef::Arguments(it) if it.is_empty()) {
            (self.tree).part(bytes_of(node.range()), Role::Shape(node.kind() as u32));
        }
        self.note_bindings(node);
        TraversalSignal::Traverse
    }

    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let range = self.with_directive(statement.range());
        self.tree.part(range.clone(), self.role_of(statement));
        if self.owners.is_empty() && definitions::has_outside_effect(self.text, statement) {
            self.tree.part(range, Role::ForAllTests);
        }
        self.owners.push(statement);
        source_order::walk_stmt(self, statement);
        self.owners.pop();
    }

    fn visit_body(&mut self, mut body: &'a [Stmt]) {
        let owner = self.owners.last().copied();
        if let (Some(owner), Some(docstring)) = (owner, syntax::docstring(body)) {
            if definitions::hands_over_docstring(owner) {
                // It is read when the definition runs, so it is part of that.
                source_order::walk_stmt(self, docstring);
                body = &body[1..];
            } else if owner.is_function_def_stmt() || owner.is_class_def_stmt() {
                self.docstring = Some(docstring.range());
            }
        }
        let (Some(first), Some(last)) = (body.first(), body.last()) else {
            return;
        };
        let range = self.with_directive(first.range().cover(last.range()));
        if owner.is_some_and(Stmt::is_function_def_stmt) {
            self.tree.part(range, Role::FunctionBody);
            self.bound.push(HashSet::new());
            source_order::walk_body(self, body);
            self.bound.pop();
        } else {
            self.tree.part(range, Role::Block);
            source_order::walk_body(self, body);
        }
    }

    /// An `elif` has a probe of its own, so it is a statement in a block of the `if`.
    fn visit_elif_else_clause(&mut self, clause: &'a ElifElseClause) {
        if clause.test.is_some() {
            let range = self.with_directive(clause.range());
            self.tree.part(range.clone(), Role::Block);
            self.tree.part(range, Role::PLAIN_STATEMENT);
        }
        if let Some(test) = &clause.test {
            self.visit_expr(test);
        }
        self.visit_body(&clause.body);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        if let Some(content) = self.content_of(expression) {
            self.enter_node(expression.into());
            self.strings.push(expression.range());
            return self.tree.token(bytes_of(expression.range()), content);
        }
        if let Expr::Lambda(lambda) = expression {
            let body = bytes_of(lambda.body.range());
            self.tree.part(body.clone(), Role::FunctionBody);
            self.tree.part(body, Role::PLAIN_STATEMENT);
        }
        source_order::walk_expr(self, expression);
    }
}

#[cfg(test)]
mod tests {
    use covlens_model::ContentHash;

    use crate::Language;
    use crate::python::Python;

    fn hashes(source: &str) -> Vec<ContentHash> {
        let tree = Python.syntax("py", source.as_bytes()).unwrap();
        tree.nodes.iter().map(|node| node.whole).collect()
    }

    #[test]
    fn layout_quotes_and_plain_comments_do_not_count() {
        let pairs = [
            ("x = f(a, b)\n", "# why\nx = f(\n  a,  # first\n  (b),\n)\n"),
            ("x = 'it\\'s' 'a'\n", "x = \"it'sa\"\n"),
            ("x = f'{a}b'\n", "x = f\"{a}b\"\n"),
            ("x = '''a\nb'''\n", "\u{feff}x = '''a\r\nb'''\r\n"),
            ("class A: a; b\n", "class A():\n\ta\n\n\tb"),
        ];
        for (before, after) in pairs {
            assert_eq!(hashes(before), hashes(after), "{after}");
        }
    }

    #[test]
    fn whatever_may_change_behaviour_counts() {
        let pairs = [
            ("x = (a)\n", "x = (a,)\n"),
            ("x = a\n", "x = a()\n"),
            ("x = ()\n", "x = ((),)\n"),
            ("x = (a + b) * c\n", "x = a + b * c\n"),
            ("x = f(a, -b)\n", "x = f(a - b)\n"),
            ("x = f'{a=}'\n", "x = f'{a = }'\n"),
            ("x = 'a'\n", "x = b'a'\n"),
            ("x = '\\ud800'\n", "x = '\\ud801'\n"),
            ("if a:\n b\nc\n", "if a:\n b\n c\n"),
            ("if a: b\nelif c: d\n", "if a: b\nelse:\n if c: d\n"),
            ("x = 1\n", "x = 1  # pragma: no cover\n"),
            ("x = 1\n", "#!/usr/bin/python\nx = 1\n"),
        ];
        for (before, after) in pairs {
            assert_ne!(hashes(before), hashes(after), "{after}");
        }
    }

    #[test]
    fn only_a_new_name_or_yield_changes_what_a_function_binds() {
        let bindings = |line: &str| {
            let source = format!("def f():\n x = 1\n if a:\n  {line}\n");
            let tree = Python.syntax("py", source.as_bytes()).unwrap();
            tree.nodes[0].blocks[0].bindings
        };
        assert_eq!(bindings("pass"), bindings("x = 2"));
        for line in ["y = 2", "yield", "import os", "global g", "def g(): pass"] {
            assert_ne!(bindings("pass"), bindings(line), "{line}");
        }
    }
}
