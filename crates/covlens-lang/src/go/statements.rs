//! Probes before statements.
//!
//! `current` is a probe that fires exactly when control gets to the place at hand, if there is one.

use std::collections::HashMap;
use std::ops::Range;

use covlens_model::Probe;
use tree_sitter::Node;

use super::syntax;
use super::walker::{Walker, hit};

impl<'a> Walker<'a> {
    /// Walks the statements of a block or clause.
    pub(super) fn block(&mut self, block: Node<'a>, mut current: Option<Probe>) {
        let around = self.outline.current_statement();
        for statement in syntax::statements(block) {
            current = self.statement(statement, current);
        }
        self.outline.resume_statement(around);
    }

    /// Returns the probe that is current after the statement.
    fn statement(&mut self, labelled: Node<'a>, current: Option<Probe>) -> Option<Probe> {
        let (statement, labels) = syntax::unlabelled(labelled);
        let statement = statement?;
        if self.is_left_out(labelled) || self.skips_as_unparsed(labelled) {
            return None;
        }
        let gotos = self.jumps_to(&labels, "goto_statement");
        let current = current.filter(|_| gotos.is_empty());
        match statement.kind() {
            "const_declaration" | "type_declaration" | "empty_statement" => return current,
            "block" => {
                self.block(statement, current);
                return None;
            }
            _ => {}
        }

        // A label has to stay on its loop, so the probe goes before it, and before each jump to it.
        let probe = current.unwrap_or_else(|| self.place(syntax::range(labelled).start));
        for goto in gotos {
            self.insert(syntax::range(goto).start, hit(probe));
        }
        self.reach(statement, probe);
        match statement.kind() {
            "if_statement" => self.if_statement(statement, probe),
            "for_statement" => self.for_statement(statement, &labels),
            _ if syntax::has_clauses(statement) => {
                self.clauses(statement);
                None
            }
            _ => {
                self.expression(statement, Some(probe));
                syntax::always_completes(statement).then_some(probe)
            }
        }
    }

    pub(super) fn reach(&mut self, statement: Node, probe: Probe) {
        let span = self.span(header(statement));
        self.outline.statement(span.start.line, span, probe);
    }

    /// Whether a marker points at a statement's header, but not into a function literal there.
    pub(super) fn is_left_out(&self, labelled: Node) -> bool {
        let statement = syntax::unlabelled(labelled).0.unwrap_or(labelled);
        let header = header(statement);
        if !self.is_ignored(syntax::range(labelled).start..header.end) {
            return false;
        }
        let mut first_body = header.end;
        syntax::descend(statement, |node, _| {
            if node.kind() == "block" {
                first_body = first_body.min(syntax::range(node).start);
            }
            syntax::range(node).start < first_body
        });
        self.is_ignored(syntax::range(labelled).start..first_body)
    }

    /// The current function's jumps of one kind that name one of `labels`.
    pub(super) fn jumps_to(&self, labels: &[Node], kind: &str) -> Vec<Node<'a>> {
        let Some(body) = self.body.filter(|_| !labels.is_empty()) else {
            return Vec::new();
        };
        let by_label = self
            .labelled_jumps
            .get_or_init(|| self.jumps_by_label(body));
        let named = labels.iter().filter_map(|&it| by_label.get(self.text(it)));
        named
            .flatten()
            .copied()
            .filter(|it| it.kind() == kind)
            .collect()
    }

    fn jumps_by_label(&self, body: Node<'a>) -> HashMap<&'a [u8], Vec<Node<'a>>> {
        let mut by_label: HashMap<_, Vec<_>> = HashMap::new();
        for kind in ["goto_statement", "break_statement"] {
            for jump in syntax::jumps(body, kind) {
                for label in syntax::parts(jump) {
                    by_label.entry(self.text(label)).or_default().push(jump);
                }
            }
        }
        by_label
    }
}

/// A compound statement up to its opening brace, or all of a simple one.
pub fn header(statement: Node) -> Range<u32> {
    let whole = syntax::range(statement);
    let brace = match statement.kind() {
        "if_statement" => statement.child_by_field_name("consequence"),
        "for_statement" => statement.child_by_field_name("body"),
        _ => syntax::token(statement, "{"),
    };
    whole.start..brace.map_or(whole.end, |it| syntax::range(it).start + 1)
}
