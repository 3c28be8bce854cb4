//! Calls, and what the built-in functions do with values.

use covlens_model::facts::{Call, NOTHING, Node};
use ruff_python_ast::{self as ast, Expr};

use super::Reader;
use super::definitions::last_name;
use crate::facts::is_routing_word;

impl<'a> Reader<'a> {
    pub(super) fn call(&mut self, it: &'a ast::ExprCall) -> Node {
        let name = if it.func.is_call_expr() {
            ""
        } else {
            last_name(&it.func)
        };
        let mut call = Call {
            lines: self.lines_of(it),
            name: self.facts.name(name),
            ..Call::default()
        };
        match &*it.func {
            Expr::Attribute(method) => call.receiver = self.value(&method.value),
            other => call.callee = self.value(other),
        }
        self.add_arguments(&mut call, name, &it.arguments);
        let usual = match &*it.func {
            Expr::Attribute(method) => self.usual_method(&method.value, name, it, &call),
            _ => self.builtin(name, it, &call),
        };
        let own = self.facts.call(call);
        match name {
            "super" => usual,
            _ => self.facts.union(&[own, usual]),
        }
    }

    fn add_arguments(&mut self, call: &mut Call, name: &str, arguments: &'a ast::Arguments) {
        for argument in &arguments.args {
            match argument {
                Expr::Starred(_) => call.spread = self.value(argument),
                Expr::StringLiteral(text) if is_routing_word(name) => {
                    call.arguments
                        .push(self.facts.any_text(text.value.to_str()));
                }
                _ => call.arguments.push(self.value(argument)),
            }
        }
        for keyword in &arguments.keywords {
            let value = self.value(&keyword.value);
            if let Some(name) = keyword.arg.as_ref().filter(|_| value != NOTHING) {
                call.keywords.push((self.facts.name(name), value));
            }
        }
    }

    fn usual_method(
        &mut self,
        receiver: &Expr,
        name: &str,
        it: &ast::ExprCall,
        call: &Call,
    ) -> Node {
        let arguments = it.arguments.args.iter().zip(&call.arguments);
        match (name, receiver) {
            ("format", Expr::StringLiteral(template)) => {
                let parts = Vec::from_iter(arguments.map(|(it, &value)| self.part(it, value)));
                self.facts.format(template.value.to_str(), '{', &parts)
            }
            // The last is of a view class in Flask.
            ("rstrip" | "as_view", _) => call.receiver,
            ("getenv", _) => call.arguments.get(1).copied().unwrap_or(NOTHING),
            ("deepcopy" | "copy" | "cast", _) if !call.arguments.is_empty() => {
                call.arguments[call.arguments.len() - 1]
            }
            _ => self
                .facts
                .collection_method(call.receiver, name, &call.arguments, call.lines[0]),
        }
    }

    fn builtin(&mut self, name: &str, it: &ast::ExprCall, call: &Call) -> Node {
        let (arguments, line) = (&call.arguments, call.lines[0]);
        let [first, second, third] =
            [0, 1, 2].map(|it| arguments.get(it).copied().unwrap_or(NOTHING));
        match name {
            "super" => self.classes.last().map_or(NOTHING, |it| it.parents),
            "cast" => second,
            "copy" | "deepcopy" => first,
            "dict" => {
                let values = Vec::from_iter(call.keywords.iter().map(|it| it.1));
                let of_keywords = self.facts.collection(&values);
                self.facts.union(&[first, of_keywords])
            }
            "str" | "repr" | "len" | "hash" | "bool" => {
                self.facts
                    .send_implicitly(first, &format!("__{name}__"), &[], line)
            }
            "next" | "min" | "max" => self.elements_of(first, line),
            "list" | "tuple" | "set" | "frozenset" | "sorted" | "reversed" | "iter" | "deque"
            | "islice" | "chain" => {
                let both = self.facts.union(&[first, second]);
                let element = self.elements_of(both, line);
                self.facts.collection(&[element])
            }
            "enumerate" | "zip" => {
                let elements =
                    Vec::from_iter(arguments.iter().map(|&it| self.elements_of(it, line)));
                let tuple = self.facts.collection(&elements);
                self.facts.collection(&[tuple])
            }
            "map" | "filter" => {
                let element = self.elements_of(second, line);
                let mapped = self.facts.call_implicitly(first, &[element], line);
                self.facts
                    .collection(&[if name == "map" { mapped } else { element }])
            }
            "urljoin" => {
                let parts = it.arguments.args.iter().zip(arguments);
                let parts = Vec::from_iter(parts.map(|(it, &value)| self.part(it, value)));
                self.facts.join_as_path(&parts)
            }
            "getattr" => {
                let members = match it.arguments.args.get(1) {
                    Some(Expr::StringLiteral(member)) => {
                        self.facts.read(first, member.value.to_str())
                    }
                    Some(computed) => self.facts.load_all(first, start_of(computed)),
                    None => NOTHING,
                };
                self.facts.union(&[members, third])
            }
            _ => NOTHING,
        }
    }
}

/// What a name such as `"visit_" + kind` is sure to start with.
fn start_of(expression: &Expr) -> &str {
    match expression {
        Expr::StringLiteral(it) => it
            .value
            .to_str()
            .split(['%', '{'])
            .next()
            .unwrap_or_default(),
        Expr::BinOp(it) => start_of(&it.left),
        Expr::Call(it) => it
            .func
            .as_attribute_expr()
            .map_or("", |it| start_of(&it.value)),
        Expr::FString(it) => {
            (it.value.elements().next().and_then(|it| it.as_literal())).map_or("", |it| &it.value)
        }
        _ => "",
    }
}
