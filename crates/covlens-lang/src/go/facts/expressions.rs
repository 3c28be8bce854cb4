//! Expressions, each of which gives the node that holds its value.

use covlens_model::facts::{self as model, Action, Call, ELEMENT, NOTHING, Nodes, Part};
use tree_sitter::Node;

use super::types::{bare, is_basic};
use super::{Reader, field, lines_of};
use crate::facts::is_routing_word;
use crate::go::syntax;

/// The method by which a handler that may be a plain function is called.
const SERVE: &str = "ServeHTTP";

impl<'a> Reader<'a> {
    pub(super) fn value_of(&mut self, parent: Node, name: &str) -> model::Node {
        field(parent, name).map_or(NOTHING, |it| self.value(it))
    }

    pub(super) fn value(&mut self, expression: Node) -> model::Node {
        match expression.kind() {
            "identifier" => self.variable(self.code(expression)),
            "interpreted_string_literal" | "raw_string_literal" => {
                self.facts.text(self.string(expression).unwrap_or_default())
            }
            "selector_expression" => self.selection(expression),
            "call_expression" => self.call(expression, &[]),
            "func_literal" => self.function(expression),
            "composite_literal" => {
                let instance = field(expression, "type").map_or(NOTHING, |it| self.instance(it));
                self.literal(field(expression, "body"), instance)
            }
            "unary_expression" => {
                let operand = self.value_of(expression, "operand");
                match syntax::operator(expression) {
                    Some("<-") => self.facts.element(operand),
                    Some("&" | "*") => operand,
                    _ => NOTHING,
                }
            }
            "binary_expression" if syntax::operator(expression) == Some("+") => {
                self.sum(expression)
            }
            "index_expression" => {
                let operand = self.value_of(expression, "operand");
                self.value_of(expression, "index");
                self.facts.element(operand)
            }
            "type_assertion_expression" | "type_conversion_expression" => {
                let operand = self.value_of(expression, "operand");
                match field(expression, "type") {
                    // The parser takes the call of a generic function for this.
                    Some(generic)
                        if generic.kind() == "generic_type"
                            && expression.kind().contains("conversion") =>
                    {
                        let callee = self.class(generic);
                        self.facts
                            .call_implicitly(callee, &[operand], lines_of(expression)[0])
                    }
                    Some(its_type) => self.asserted(operand, its_type),
                    None => operand,
                }
            }
            "type_instantiation_expression" => expression
                .named_child(0)
                .map_or(NOTHING, |it| self.class(it)),
            kind => {
                let parts = Vec::from_iter(
                    syntax::parts(expression)
                        .into_iter()
                        .map(|it| self.value(it)),
                );
                let keeps_value = matches!(kind, "parenthesized_expression" | "slice_expression");
                parts
                    .first()
                    .copied()
                    .filter(|_| keeps_value)
                    .unwrap_or(NOTHING)
            }
        }
    }

    fn string(&self, expression: Node) -> Option<&'a str> {
        let code = self.code(expression);
        expression
            .kind()
            .ends_with("string_literal")
            .then(|| code.trim_matches(['"', '`']))
    }

    fn selection(&mut self, expression: Node) -> model::Node {
        if let Some(verb) = self.code(expression).strip_prefix("http.Method") {
            return self.facts.text(verb);
        }
        let operand = self.value_of(expression, "operand");
        self.facts.load(
            operand,
            field(expression, "field").map_or("", |it| self.code(it)),
        )
    }

    fn part(&mut self, expression: Node, value: model::Node) -> Part {
        match self.string(expression) {
            Some(text) => self.facts.literal_part(text),
            None => self.facts.value_part(value, self.code(expression)),
        }
    }

    fn sum(&mut self, expression: Node) -> model::Node {
        let mut operands = Vec::new();
        let mut rest = Some(expression);
        while let Some(sum) =
            rest.filter(|it| it.kind() == "binary_expression" && syntax::operator(*it) == Some("+"))
        {
            operands.extend(field(sum, "right"));
            rest = field(sum, "left");
        }
        operands.extend(rest);
        let is_arithmetic = operands.iter().any(|it| it.kind() == "int_literal");
        let values = Vec::from_iter(operands.into_iter().rev().map(|it| (it, self.value(it))));
        if is_arithmetic {
            return NOTHING;
        }
        let parts = values
            .into_iter()
            .map(|(it, value)| self.part(it, value))
            .collect();
        self.facts.join(parts)
    }

    pub(super) fn asserted(&mut self, value: model::Node, its_type: Node) -> model::Node {
        let (variable, class) = (self.typed(Some(its_type)), self.class(its_type));
        self.facts.step(Action::Narrow(class), value, variable);
        variable
    }

    /// Returns the instance. Whether a named type is a struct or a collection is not known here.
    fn literal(&mut self, body: Option<Node>, instance: model::Node) -> model::Node {
        for (position, element) in body.into_iter().flat_map(syntax::parts).enumerate() {
            let (key, value) = match element.kind() {
                "keyed_element" => (field(element, "key"), field(element, "value")),
                _ => (None, Some(element)),
            };
            let value = match value.and_then(|it| syntax::parts(it).pop()) {
                Some(inner) if inner.kind() == "literal_value" => {
                    let element = self.facts.element(instance);
                    self.literal(Some(inner), element);
                    continue;
                }
                Some(value) => self.value(value),
                None => continue,
            };
            let key = key.and_then(|it| syntax::parts(it).pop());
            match key {
                Some(key) if key.kind() == "identifier" => {
                    self.facts.store(instance, self.code(key), value)
                }
                Some(key) => _ = self.value(key),
                None if value != NOTHING => {
                    self.facts.store(instance, &format!("#{position}"), value)
                }
                None => {}
            }
            self.facts.store(instance, ELEMENT, value);
        }
        instance
    }

    /// Returns its first result. `results` are nodes for them, if there are several.
    pub(super) fn call(&mut self, expression: Node, results: &[model::Node]) -> model::Node {
        let Some(mut function) = field(expression, "function") else {
            return NOTHING;
        };
        let arguments = field(expression, "arguments").map_or(Vec::new(), syntax::parts);
        if let Some(value) = self.builtin(self.code(function), &arguments) {
            return value;
        }
        let mut call = Call {
            lines: lines_of(expression),
            results: results.into(),
            ..Call::default()
        };
        if function.kind() == "parenthesized_expression" {
            function = syntax::parts(function).pop().unwrap_or(function);
        }
        let mut name = self.code(function);
        match function.kind() {
            "selector_expression" => {
                call.receiver = self.value_of(function, "operand");
                name = field(function, "field").map_or("", |it| self.code(it));
            }
            "identifier" => call.callee = self.variable(name),
            // Either an element is called, or a generic function with its type argument.
            "index_expression" => {
                let operand = self.value_of(function, "operand");
                self.value_of(function, "index");
                let element = self.facts.element(operand);
                (call.callee, name) = (self.facts.union(&[operand, element]), "");
            }
            _ => (call.callee, name) = (self.value(function), ""),
        }
        call.name = self.facts.name(name);
        self.add_arguments(&mut call, name, &arguments);
        if let Some(text) = self.text_made_by(self.code(function), &arguments, &call.arguments) {
            if let Some(&result) = results.first() {
                self.facts.copy(text, result);
            }
            return text;
        }
        if name == SERVE {
            self.facts
                .call_implicitly(call.receiver, &call.arguments, call.lines[0]);
        }
        self.facts.call(call)
    }

    fn add_arguments(&mut self, call: &mut Call, name: &str, arguments: &[Node]) {
        for &argument in arguments {
            if argument.kind() == "variadic_argument" {
                let all = argument.named_child(0).map_or(NOTHING, |it| self.value(it));
                call.spread = self.facts.element(all);
                continue;
            }
            call.arguments.push(
                match self.string(argument).filter(|_| is_routing_word(name)) {
                    Some(text) => self.facts.any_text(text),
                    None => self.value(argument),
                },
            );
        }
    }

    fn text_made_by(
        &mut self,
        function: &str,
        arguments: &[Node],
        values: &Nodes,
    ) -> Option<model::Node> {
        let mut parts = || {
            Vec::from_iter(
                arguments
                    .iter()
                    .zip(values)
                    .map(|(&it, &value)| self.part(it, value)),
            )
        };
        match function {
            "fmt.Sprintf" => {
                let parts = parts();
                let template = self.string(*arguments.first()?)?;
                Some(self.facts.format(template, '%', &parts[1..]))
            }
            "url.JoinPath" | "path.Join" => {
                let parts = parts();
                Some(self.facts.join_as_path(&parts))
            }
            "strings.TrimRight" | "strings.TrimSuffix" => values.first().copied(),
            _ => None,
        }
    }

    /// `None` unless the function is built in.
    fn builtin(&mut self, name: &str, arguments: &[Node]) -> Option<model::Node> {
        const WITHOUT_VALUE: [&str; 13] = [
            "len", "cap", "copy", "delete", "close", "clear", "min", "max", "panic", "print",
            "println", "recover", "real",
        ];
        let is_builtin = matches!(name, "new" | "make" | "append" | "string" | "any")
            || is_basic(name)
            || WITHOUT_VALUE.contains(&name);
        if !is_builtin || self.local(name).is_some() {
            return None;
        }
        let makes = matches!(name, "new" | "make");
        let values = arguments
            .iter()
            .enumerate()
            .map(|(index, &it)| match it.kind() {
                "variadic_argument" => {
                    let all = it.named_child(0).map_or(NOTHING, |it| self.value(it));
                    self.facts.element(all)
                }
                _ if makes && index == 0 && bare(it).kind() != "call_expression" => {
                    self.instance(it)
                }
                _ => self.value(it),
            });
        let values = Vec::from_iter(values);
        let first = values.first().copied().unwrap_or(NOTHING);
        if name == "append" {
            values
                .iter()
                .skip(1)
                .for_each(|&it| self.facts.store(first, ELEMENT, it));
        }
        Some(if makes || matches!(name, "append" | "string" | "any") {
            first
        } else {
            NOTHING
        })
    }
}
