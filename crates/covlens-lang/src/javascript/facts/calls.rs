//! Calls, and what the built-in functions do with values.

use covlens_model::facts::{Action, Call, CallForm, NOTHING, Node};
use oxc_ast::ast::{
    Argument, CallExpression, Expression, JSXElement, JSXElementName, MemberExpression,
    NewExpression,
};
use oxc_span::GetSpan;

use super::expressions::literal_text;
use super::{BOUND_THIS, Reader};
use crate::facts::is_routing_word;

const LONGEST_TITLE: usize = 60;

impl Reader<'_> {
    pub(super) fn required(&mut self, specifier: &Expression) -> Node {
        match literal_text(specifier) {
            Some(specifier) => self.facts.import(specifier),
            None => {
                self.value(specifier);
                self.facts.make(Action::Unknown)
            }
        }
    }

    pub(super) fn call(&mut self, it: &CallExpression) -> Node {
        let callee = it.callee.get_inner_expression();
        let mut call = Call {
            lines: self.lines_of(it.span),
            ..Call::default()
        };
        if let Some(member) = callee.as_member_expression() {
            return self.method_call(it, member, call);
        }
        let name = callee
            .get_identifier_reference()
            .map_or("", |it| it.name.as_str());
        match it.arguments.first().and_then(Argument::as_expression) {
            Some(specifier) if name == "require" => return self.required(specifier),
            _ if callee.is_super() => (call.callee, call.form) = (self.this.parent, CallForm::New),
            _ => call.callee = self.value(callee),
        }
        self.add_arguments(&mut call, name, &it.arguments);
        self.facts.call(call)
    }

    fn method_call(
        &mut self,
        it: &CallExpression,
        member: &MemberExpression,
        mut call: Call,
    ) -> Node {
        // In a chain of calls, each starts where its name stands.
        if let Some((place, _)) = member.static_property_info() {
            call.lines[0] = self.lines.line(place.start);
        }
        call.receiver = self.value(member.object());
        let name = self.member_name(member).unwrap_or_else(|| {
            call.callee = self.computed_member(call.receiver, member);
            ""
        });
        self.add_arguments(&mut call, name, &it.arguments);
        let owner = member.object().span().source_text(self.text);
        if let Some(value) = self.builtin(owner, name, &call) {
            return value;
        }
        let usual = match name {
            "bind" => {
                let this = call.arguments.first().copied().unwrap_or(NOTHING);
                self.facts.store(call.receiver, BOUND_THIS, this);
                call.receiver
            }
            "call" | "apply" => self.call_with_receiver(name, &call),
            _ => self
                .facts
                .collection_method(call.receiver, name, &call.arguments, call.lines[0]),
        };
        let own = self.plugin_call(name, &it.arguments, call);
        self.facts.union(&[own, usual])
    }

    fn call_with_receiver(&mut self, method: &str, call: &Call) -> Node {
        let (&receiver, rest) = call.arguments.split_first().unwrap_or((&NOTHING, &[]));
        let spread = rest
            .first()
            .filter(|_| method == "apply")
            .map(|&it| self.facts.element(it));
        self.facts.call(Call {
            lines: call.lines,
            form: CallForm::Implicit,
            callee: call.receiver,
            receiver,
            arguments: if spread.is_some() { &[] } else { rest }.into(),
            spread: spread.unwrap_or(call.spread),
            ..Call::default()
        })
    }

    fn builtin(&mut self, owner: &str, method: &str, call: &Call) -> Option<Node> {
        let (&first, others) = call.arguments.split_first()?;
        Some(match (owner, method) {
            ("Object", "freeze" | "seal") | ("Promise", "resolve" | "all") => first,
            ("Array", "from") if others.is_empty() => first,
            ("Object", "assign" | "setPrototypeOf") | ("util", "inherits") => {
                others
                    .iter()
                    .for_each(|&it| self.facts.step(Action::Inherit, it, first));
                first
            }
            ("Object", "create") => {
                let object = self.facts.collection(&[]);
                self.facts.step(Action::Inherit, first, object);
                object
            }
            ("Object", "values" | "entries") => {
                let members = self.facts.load_all(first, "");
                let values = self.facts.collection(&[members]);
                if method == "values" {
                    values
                } else {
                    self.facts.pairs_of(values)
                }
            }
            _ => return None,
        })
    }

    pub(super) fn construction(&mut self, it: &NewExpression) -> Node {
        let mut call = Call {
            lines: self.lines_of(it.span),
            form: CallForm::New,
            callee: self.value(&it.callee),
            ..Call::default()
        };
        let code = it.callee.span().source_text(self.text);
        let name = code
            .rsplit('.')
            .next()
            .filter(|it| it.len() < 100)
            .unwrap_or_default();
        self.add_arguments(&mut call, name, &it.arguments);
        match code {
            "Map" | "Set" | "WeakMap" | "Array" => {
                let given = self
                    .facts
                    .element(call.arguments.first().copied().unwrap_or(NOTHING));
                let of_pairs = self.facts.element(given);
                self.facts.collection(&[given, of_pairs])
            }
            "URL" => {
                let expressions = it.arguments.iter().filter_map(Argument::as_expression);
                let mut parts = Vec::from_iter(
                    expressions
                        .zip(call.arguments)
                        .map(|(it, value)| self.part(it, value)),
                );
                parts.reverse();
                self.facts.join_as_path(&parts)
            }
            _ => self.facts.call(call),
        }
    }

    fn add_arguments(&mut self, call: &mut Call, name: &str, arguments: &[Argument]) {
        call.name = self.facts.name(name);
        let title = arguments
            .first()
            .and_then(Argument::as_expression)
            .and_then(literal_text);
        for argument in arguments {
            if let Argument::SpreadElement(it) = argument {
                let all = self.value(&it.argument);
                call.spread = self.facts.element(all);
                continue;
            }
            let expression = argument.as_expression();
            if let Some((title, function)) =
                title.zip(expression.filter(|it| it.is_anonymous_function_definition()))
            {
                // A route or a test's title says more than a number would.
                let words = format!("<{name} {title:.LONGEST_TITLE$}>");
                self.given_name =
                    Some((function.span().start, words.replace(char::is_control, " ")));
            }
            call.arguments.push(
                match expression
                    .and_then(literal_text)
                    .filter(|_| is_routing_word(name))
                {
                    Some(text) => self.facts.any_text(text),
                    None => self.value_if_any(expression),
                },
            );
        }
    }

    /// Rendering it calls it.
    pub(super) fn component(&mut self, element: &JSXElement) {
        if let JSXElementName::IdentifierReference(id) = &element.opening_element.name {
            let component = self.scopes.mention(&mut self.facts, &id.name);
            self.facts
                .call_implicitly(component, &[], self.line_of(element));
        }
    }
}
