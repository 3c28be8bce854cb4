//! Statements. Only assignments and scopes matter.

use covlens_model::facts::{self as model, Action, ELEMENT, MODULE, NOTHING};
use tree_sitter::Node;

use super::{Reader, field, fields, lines_of};
use crate::go::syntax;

impl Reader<'_> {
    pub(super) fn statement(&mut self, statement: Node) {
        match statement.kind() {
            "short_var_declaration" | "assignment_statement" | "receive_statement" => {
                self.assignment(statement)
            }
            "range_clause" => self.range(statement),
            "var_spec" | "const_spec" => self.variables(statement),
            "const_declaration" => {
                self.start_of_constants = lines_of(statement)[0];
                self.statements_in(statement);
            }
            "type_spec" | "type_alias" => self.type_declaration(statement),
            "type_switch_statement" => self.scoped(|this| this.type_switch(statement)),
            "return_statement" => {
                let results = self.facts.function().results.clone();
                let values = self.values(statement.named_child(0), results.len());
                (values.into_iter().zip(results)).for_each(|(from, to)| self.facts.copy(from, to));
            }
            "send_statement" => {
                let [channel, value] = ["channel", "value"].map(|it| self.value_of(statement, it));
                self.facts.store(channel, ELEMENT, value);
            }
            "block"
            | "if_statement"
            | "for_statement"
            | "expression_switch_statement"
            | "select_statement"
            | "expression_case"
            | "default_case"
            | "communication_case" => {
                self.scoped(|this| this.statements_in(statement));
            }
            "statement_list"
            | "for_clause"
            | "labeled_statement"
            | "expression_statement"
            | "go_statement"
            | "defer_statement"
            | "var_declaration"
            | "var_spec_list"
            | "type_declaration" => self.statements_in(statement),
            _ => _ = self.value(statement),
        }
    }

    fn statements_in(&mut self, parent: Node) {
        syntax::parts(parent)
            .into_iter()
            .for_each(|it| self.statement(it));
    }

    /// Those of a list, of which one expression may give several.
    fn values(&mut self, list: Option<Node>, wanted: usize) -> Vec<model::Node> {
        let expressions = match list {
            Some(list) if list.kind() == "expression_list" => syntax::parts(list),
            single => Vec::from_iter(single),
        };
        match expressions[..] {
            [call] if wanted > 1 && call.kind() == "call_expression" => {
                let results = Vec::from_iter((0..wanted).map(|_| self.facts.node()));
                self.call(call, &results);
                results
            }
            _ => expressions.into_iter().map(|it| self.value(it)).collect(),
        }
    }

    fn assignment(&mut self, statement: Node) {
        let targets = field(statement, "left").map_or(Vec::new(), syntax::parts);
        let values = self.values(field(statement, "right"), targets.len());
        self.assign_all(statement, &targets, &values);
    }

    fn range(&mut self, clause: Node) {
        let targets = field(clause, "left").map_or(Vec::new(), syntax::parts);
        let collection = self.value_of(clause, "right");
        // The only variable of a range over a channel is its element.
        let element = self.facts.element(collection);
        let first = if targets.len() == 1 { element } else { NOTHING };
        self.assign_all(clause, &targets, &[first, element]);
    }

    fn assign_all(&mut self, statement: Node, targets: &[Node], values: &[model::Node]) {
        let declares = syntax::token(statement, ":=").is_some();
        for (index, &target) in targets.iter().enumerate() {
            let value = values.get(index).copied().unwrap_or(NOTHING);
            if declares {
                let variable = self.facts.node();
                self.facts.copy(value, variable);
                self.declare_local(target, variable);
            } else {
                self.assign(target, value);
            }
        }
    }

    fn assign(&mut self, target: Node, value: model::Node) {
        match target.kind() {
            "identifier" => match self.local(self.code(target)) {
                Some(variable) => self.facts.copy(value, variable),
                None if self.code(target) == "_" => {}
                None => self.facts.store(MODULE, self.code(target), value),
            },
            "selector_expression" | "index_expression" => {
                let base = self.value_of(target, "operand");
                self.value_of(target, "index");
                let member = field(target, "field").map_or(ELEMENT, |it| self.code(it));
                self.facts.store(base, member, value);
            }
            _ => syntax::parts(target)
                .into_iter()
                .for_each(|it| self.assign(it, value)),
        }
    }

    fn variables(&mut self, spec: Node) {
        let (names, its_type) = (fields(spec, "name"), field(spec, "type"));
        let values = self.values(field(spec, "value"), names.len());
        let mut lines = lines_of(spec);
        // Without a value of its own, a constant follows from those before it.
        if spec.kind() == "const_spec" && field(spec, "value").is_none() {
            lines[0] = self.start_of_constants;
        }
        for (index, name) in names.into_iter().enumerate() {
            let variable = match its_type {
                Some(_) => self.typed(its_type),
                None => self.facts.node(),
            };
            self.facts
                .copy(values.get(index).copied().unwrap_or(NOTHING), variable);
            self.declare(name, variable, lines);
        }
    }

    fn type_switch(&mut self, statement: Node) {
        if let Some(initializer) = field(statement, "initializer") {
            self.statement(initializer);
        }
        let value = self.value_of(statement, "value");
        let alias = field(statement, "alias").and_then(|it| it.named_child(0));
        for clause in syntax::parts(statement)
            .into_iter()
            .filter(|it| syntax::is_clause(*it))
        {
            self.scoped(|this| {
                if let Some(alias) = alias {
                    let variable = match fields(clause, "type")[..] {
                        [single] => this.asserted(value, single),
                        _ => this.facts.derive(Action::Copy, value),
                    };
                    this.declare_local(alias, variable);
                }
                syntax::statements(clause)
                    .into_iter()
                    .for_each(|it| this.statement(it));
            });
        }
    }
}
