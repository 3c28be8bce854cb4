//! What Fastify's plugins say in the form of a call: decorations, and folders to load.

use covlens_model::facts::{Call, NOTHING, Node};
use oxc_ast::ast::{Argument, Expression, ObjectExpression, StringLiteral, TemplateElement};
use oxc_ast_visit::Visit;

use super::Reader;
use super::expressions::literal_text;

#[derive(Default)]
struct Strings(Vec<String>);

impl<'a> Visit<'a> for Strings {
    fn visit_string_literal(&mut self, it: &StringLiteral<'a>) {
        self.0.push(it.value.to_string());
    }

    fn visit_template_element(&mut self, it: &TemplateElement<'a>) {
        self.0.push(it.value.raw.to_string());
    }
}

impl Reader<'_> {
    /// Adds any call of a method, and returns its result.
    pub(super) fn plugin_call(&mut self, method: &str, arguments: &[Argument], call: Call) -> Node {
        let argument = |position: usize| arguments.get(position)?.as_expression();
        let (receiver, second) = (call.receiver, call.arguments.get(1).copied());
        let result = self.facts.call(call);
        match (method, argument(1).map(Expression::get_inner_expression)) {
            ("decorate" | "decorateRequest" | "decorateReply", Some(_)) => {
                if let Some((name, value)) = argument(0).and_then(literal_text).zip(second) {
                    self.facts.define(receiver, name, value);
                }
            }
            ("register", Some(Expression::ObjectExpression(options))) if receiver != NOTHING => {
                self.note_folder_in(options);
            }
            _ => {}
        }
        result
    }

    fn note_folder_in(&mut self, options: &ObjectExpression) {
        let properties = options.properties.iter().filter_map(|it| it.as_property());
        let named = Vec::from_iter(properties.filter_map(|it| Some((it.key.name()?, &it.value))));
        let Some((_, folder)) = named.iter().find(|it| it.0 == "dir") else {
            return;
        };
        let mut strings = Strings::default();
        // Deeper code is refused as a whole.
        if self.too_deep_at.is_none() {
            strings.visit_expression(folder);
        }
        let switches = named.iter().map(|(name, value)| match value {
            Expression::BooleanLiteral(it) => (&**name, Some(it.value)),
            _ => (&**name, None),
        });
        self.facts
            .note_plugin_folder(&strings.0.join("/"), &Vec::from_iter(switches));
    }
}
