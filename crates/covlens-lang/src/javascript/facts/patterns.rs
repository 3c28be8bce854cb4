//! Declarations and assignments.

use covlens_model::facts::{Action, ELEMENT, EXPORTED, NOTHING, Node};
use oxc_ast::ast::{
    AssignmentExpression, AssignmentTarget, AssignmentTargetMaybeDefault, AssignmentTargetProperty,
    BindingPattern, Expression, MemberExpression, PropertyKey, VariableDeclaration,
};
use oxc_span::GetSpan;

use super::{Reader, This};

impl Reader<'_> {
    /// Each also gets `extra`, as the variable of a loop does.
    pub(super) fn variables(&mut self, declaration: &VariableDeclaration, extra: Node) {
        let level = match declaration.kind.is_var() {
            true => self.scopes.level_of_function(),
            false => self.scopes.level(),
        };
        for it in &declaration.declarations {
            let value = match (&it.init, it.id.get_binding_identifier()) {
                (Some(value), Some(id)) => self.named_value(value, &id.name),
                (value, _) => self.value_if_any(value.as_ref()),
            };
            let declared = self.declared(it.type_annotation.as_deref());
            let value = self.facts.union(&[value, declared, extra]);
            self.destructure(level, &it.id, value);
            for id in it.id.get_binding_identifiers() {
                self.facts
                    .note_declaration(&id.name, self.lines_of(it.span));
            }
        }
    }

    pub(super) fn destructure(&mut self, level: usize, pattern: &BindingPattern, value: Node) {
        let rest = match pattern {
            BindingPattern::BindingIdentifier(id) => return self.bind(level, &id.name, value),
            BindingPattern::AssignmentPattern(it) => {
                let default = self.value(&it.right);
                let value = self.facts.union(&[value, default]);
                return self.destructure(level, &it.left, value);
            }
            BindingPattern::ObjectPattern(it) => {
                for property in &it.properties {
                    let member = self.member_by_key(value, &property.key);
                    self.destructure(level, &property.value, member);
                }
                &it.rest
            }
            BindingPattern::ArrayPattern(it) => {
                let element = self.facts.element(value);
                it.elements
                    .iter()
                    .flatten()
                    .for_each(|it| self.destructure(level, it, element));
                &it.rest
            }
        };
        rest.iter()
            .for_each(|it| self.destructure(level, &it.argument, value));
    }

    fn member_by_key(&mut self, base: Node, key: &PropertyKey) -> Node {
        match key.name() {
            Some(name) => self.facts.read(base, &name),
            None => self.facts.load_all(base, ""),
        }
    }

    pub(super) fn assignment(&mut self, it: &AssignmentExpression) -> Node {
        let code = it
            .left
            .span()
            .source_text(self.text)
            .replace(".prototype", "");
        let name = ["module.exports.", "exports.", "this."]
            .iter()
            .fold(&*code, |it, start| it.trim_start_matches(start));
        let is_plain = name
            .chars()
            .all(|it| it.is_alphanumeric() || "._$".contains(it));
        self.given_name = is_plain.then(|| {
            (
                it.right.get_inner_expression().span().start,
                name.to_owned(),
            )
        });

        let member = it.left.as_member_expression();
        let value = match (member, it.right.get_inner_expression()) {
            (Some(member), Expression::FunctionExpression(function)) => {
                let owner = self.value(member.object());
                let value = self.function(
                    function,
                    This {
                        value: owner,
                        home: owner,
                        parent: NOTHING,
                    },
                );
                self.assign_member(member, Some(owner), value);
                return value;
            }
            _ => self.value(&it.right),
        };
        self.assign(&it.left, value);
        value
    }

    pub(super) fn assign(&mut self, target: &AssignmentTarget, value: Node) {
        match target {
            AssignmentTarget::AssignmentTargetIdentifier(id) => {
                self.assign_variable(&id.name, value)
            }
            AssignmentTarget::ArrayAssignmentTarget(it) => {
                let element = self.facts.element(value);
                it.elements
                    .iter()
                    .flatten()
                    .for_each(|it| self.assign_with_default(it, element));
            }
            AssignmentTarget::ObjectAssignmentTarget(it) => {
                for property in &it.properties {
                    match property {
                        AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
                            let member = self.facts.read(value, &it.binding.name);
                            self.assign_variable(&it.binding.name, member);
                        }
                        AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                            let member = self.member_by_key(value, &it.name);
                            self.assign_with_default(&it.binding, member);
                        }
                    }
                }
            }
            other => other
                .as_member_expression()
                .into_iter()
                .for_each(|it| self.assign_member(it, None, value)),
        }
    }

    fn assign_variable(&mut self, name: &str, value: Node) {
        let variable = self.scopes.mention(&mut self.facts, name);
        self.facts.copy(value, variable);
    }

    fn assign_with_default(&mut self, target: &AssignmentTargetMaybeDefault, value: Node) {
        match target {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => {
                let default = self.value(&it.init);
                let value = self.facts.union(&[value, default]);
                self.assign(&it.binding, value);
            }
            other => other
                .as_assignment_target()
                .into_iter()
                .for_each(|it| self.assign(it, value)),
        }
    }

    /// `base` is the value of its object, if that has been read.
    fn assign_member(&mut self, member: &MemberExpression, base: Option<Node>, value: Node) {
        if member.is_specific_member_access("module", "exports") {
            return self.facts.copy(value, EXPORTED);
        }
        let base = base.unwrap_or_else(|| match member.object() {
            Expression::ThisExpression(_) if self.this.home != NOTHING => self.this.home,
            other => self.value(other),
        });
        match self.member_name(member) {
            Some("prototype") => self.facts.step(Action::Inherit, value, base),
            Some(name)
                if member
                    .object()
                    .span()
                    .source_text(self.text)
                    .ends_with(".prototype") =>
            {
                self.facts.define(base, name, value);
            }
            Some(name) => self.facts.write(base, name, value),
            None => self.facts.store(base, ELEMENT, value),
        }
    }
}
