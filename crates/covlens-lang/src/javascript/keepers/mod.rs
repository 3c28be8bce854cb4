//! Reports the stores and checks from which `KeeperFinder` finds caches and other lasting state.
//!
//! It is a walk of its own, since code that is left out of coverage keeps values too.

mod callbacks;
mod targets;
#[cfg(test)]
mod tests;
mod wrappers;

use std::collections::{HashMap, HashSet};

use covlens_model::Outline;
use oxc_ast::AstKind;
use oxc_ast::ast::{
    AssignmentExpression, BinaryExpression, BinaryOperator, CallExpression, Expression, Function,
    MethodDefinitionKind, Program, PropertyKey, PropertyKind, UnaryOperator, VariableDeclarator,
};
use oxc_ast_visit::VisitJs;
use oxc_span::{GetSpan, Span};

use self::wrappers::Wrappers;
use crate::keepers::{KeeperFinder, Target};
use crate::lines::LineIndex;

pub fn add_to(outline: &mut Outline, program: &Program, lines: &LineIndex) {
    let mut facts = Facts::default();
    facts.visit_program(program);
    facts.wrappers.add_to(&mut facts.finder);
    facts.finder.add_to(outline, lines);
}

#[derive(Default)]
struct Facts<'a> {
    finder: KeeperFinder<'a>,
    wrappers: Wrappers<'a>,
    /// The functions around the current place, outermost first.
    functions: Vec<OpenFunction<'a>>,
    /// The offset of the last class constructor that was seen.
    constructor: Option<u32>,
    /// The offset and name of the last getter that was seen.
    getter: Option<(u32, &'a str)>,
    /// Functions that count as part of the one around them.
    loop_bodies: HashSet<Span>,
    /// The last one that was seen.
    test_body: Option<Span>,
}

struct OpenFunction<'a> {
    span: Span,
    is_constructor: bool,
    getter_of: Option<&'a str>,
    /// The field that a local variable was read from, as in `const found = table[key]`.
    origins: HashMap<&'a str, &'a str>,
}

impl<'a> VisitJs<'a> for Facts<'a> {
    #[inline]
    fn enter_node(&mut self, kind: AstKind<'a>) {
        match kind {
            AstKind::Function(_) | AstKind::ArrowFunctionExpression(_)
                if self.loop_bodies.contains(&kind.span()) => {}
            AstKind::Function(it) => self.function(it),
            AstKind::ArrowFunctionExpression(it) => self.enter_function(it.span, false),
            AstKind::BindingIdentifier(it) => self.finder.declare(it.name.as_str()),
            AstKind::VariableDeclarator(it) => self.declarator(it),
            AstKind::AssignmentExpression(it) => self.assignment(it),
            AstKind::UpdateExpression(it) => {
                self.store(targets::of_assignment(&it.argument), it.span)
            }
            AstKind::CallExpression(it) => self.call(it),
            AstKind::BinaryExpression(it) => self.comparison(it),
            AstKind::IfStatement(it) => self.condition(&it.test),
            AstKind::ConditionalExpression(it) => self.condition(&it.test),
            AstKind::LogicalExpression(it) => self.condition(&it.left),
            AstKind::ObjectProperty(it) if it.kind == PropertyKind::Get => {
                self.getter = name_of(&it.key).map(|name| (it.value.span().start, name));
            }
            AstKind::ObjectProperty(it) => self.field(&it.key, Some(&it.value)),
            AstKind::PropertyDefinition(it) => self.field(&it.key, it.value.as_ref()),
            AstKind::MethodDefinition(it) if it.kind.is_constructor() => {
                self.constructor = Some(it.value.span.start);
            }
            AstKind::MethodDefinition(it) => {
                if let Some(name) = name_of(&it.key) {
                    self.wrappers.see_method(name, &it.decorators, &it.value);
                    let is_getter = it.kind == MethodDefinitionKind::Get;
                    self.getter = is_getter.then_some((it.value.span.start, name));
                }
            }
            AstKind::ExportDefaultDeclaration(it) => {
                if let Some(value) = it.declaration.as_expression() {
                    self.wrappers.see_value("default", value);
                }
            }
            _ => {}
        }
    }

    #[inline]
    fn leave_node(&mut self, kind: AstKind<'a>) {
        if let AstKind::Function(_) | AstKind::ArrowFunctionExpression(_) = kind
            && !self.loop_bodies.contains(&kind.span())
        {
            self.functions.pop();
            self.finder.leave_function();
        }
    }

    /// A function's own name belongs to the code around it.
    fn visit_function(&mut self, it: &Function<'a>, _: oxc_syntax::scope::ScopeFlags) {
        let kind = AstKind::Function(self.alloc(it));
        self.enter_node(kind);
        self.visit_formal_parameters(&it.params);
        if let Some(body) = &it.body {
            self.visit_function_body(body);
        }
        self.leave_node(kind);
    }
}

impl<'a> Facts<'a> {
    fn function(&mut self, it: &Function<'a>) {
        let name = it.id.as_ref().map(|id| id.name.as_str());
        if let Some(name) = name {
            self.finder.declare(name);
        }
        self.wrappers.see_function(it);
        let is_constructor = self.constructor == Some(it.span.start)
            || name.is_some_and(|it| it.starts_with(char::is_uppercase));
        self.enter_function(it.span, is_constructor);
    }

    fn enter_function(&mut self, span: Span, is_constructor: bool) {
        self.finder.enter_function(span.start..span.end);
        let getter = self.getter.filter(|(offset, _)| *offset == span.start);
        self.functions.push(OpenFunction {
            span,
            is_constructor,
            getter_of: getter.map(|(_, name)| name),
            origins: HashMap::new(),
        });
    }

    fn declarator(&mut self, it: &VariableDeclarator<'a>) {
        // What a test wraps for itself ends with it.
        let is_in_test = (self.test_body).is_some_and(|body| body.contains_inclusive(it.span));
        if let (Some(id), Some(value)) = (it.id.get_binding_identifier(), &it.init) {
            if !is_in_test {
                self.wrappers.see_value(id.name.as_str(), value);
            }
            self.note_origin(id.name.as_str(), value);
        }
    }

    fn field(&mut self, key: &PropertyKey<'a>, value: Option<&Expression<'a>>) {
        if let (Some(name), Some(value)) = (name_of(key), value) {
            self.wrappers.see_value(name, value);
        }
    }

    fn note_origin(&mut self, name: &'a str, value: &Expression<'a>) {
        if let (Some(function), Some(origin)) =
            (self.functions.last_mut(), targets::of_expression(value))
        {
            function.origins.insert(name, origin.field);
        }
    }

    fn assignment(&mut self, it: &AssignmentExpression<'a>) {
        for target in targets::of_pattern(&it.left) {
            if it.operator.is_logical() {
                self.finder.check(target.field);
            }
            self.wrappers.see_value(target.field, &it.right);
            self.note_origin(target.field, &it.right);
            self.store(Some(target), it.span);
        }
    }

    /// A getter that puts a value in its own place never runs again.
    fn define_property(&mut self, owner: Option<Target<'a>>, call: Span) {
        match self.functions.last() {
            Some(&OpenFunction {
                span,
                getter_of: Some(name),
                ..
            }) => {
                self.finder
                    .wrapper(span.start..span.end, name, Some(call.start));
            }
            _ => self.store(targets::entry_of(owner), call),
        }
    }

    fn store(&mut self, target: Option<Target<'a>>, span: Span) {
        let is_in_constructor = self.functions.last().is_some_and(|it| it.is_constructor);
        if let Some(target) = target.filter(|it| !(it.is_receiver && is_in_constructor)) {
            self.finder.store(target, span.start);
        }
    }

    fn call(&mut self, it: &CallExpression<'a>) {
        self.loop_bodies.extend(callbacks::loop_body(it));
        self.test_body = callbacks::test_body(it).or(self.test_body);
        let callee = it.callee.get_inner_expression();
        if let Expression::Identifier(function) = callee {
            self.finder.call(function.name.as_str());
        }
        let Some(method) = callee.get_member_expr() else {
            return;
        };
        let Some(object) = targets::of_expression(method.object()) else {
            return;
        };
        let first = || targets::of_expression(it.arguments.first()?.as_expression()?);
        let name = method.static_property_name().unwrap_or_default();
        match (object.field, name, it.arguments.len()) {
            ("Object" | "Reflect", "defineProperty", _) => self.define_property(first(), it.span),
            ("Object", "assign" | "defineProperties", _) | ("Reflect", "set", _) => {
                self.store(targets::entry_of(first()), it.span);
            }
            ("Object", "hasOwn", _) | ("Reflect", "has", _) => self.check(first()),
            ("hasOwnProperty" | "hasOwn" | "has", "call", _) => self.check(first()),
            (_, "call" | "apply", _) => self.finder.call(object.root),
            (_, "set", 2..) | (_, "add", 1) | (_, "push" | "unshift", _) => {
                self.store(targets::entry_of(Some(object)), it.span);
            }
            (_, "has" | "get" | "hasOwnProperty" | "includes", 1) => self.check(Some(object)),
            _ => {}
        }
    }

    fn comparison(&mut self, it: &BinaryExpression<'a>) {
        if it.operator == BinaryOperator::In {
            self.check(targets::of_expression(&it.right));
            if let Expression::StringLiteral(key) = &it.left {
                self.finder.check(key.value.as_str());
            }
        } else if it.operator.is_equality() {
            for (value, other) in [(&it.left, &it.right), (&it.right, &it.left)] {
                if means_nothing_yet(other) {
                    self.condition(value);
                }
            }
        }
    }

    /// An expression whose truth or presence is asked for.
    fn condition(&mut self, it: &Expression<'a>) {
        match it.get_inner_expression() {
            Expression::UnaryExpression(it)
                if matches!(
                    it.operator,
                    UnaryOperator::LogicalNot | UnaryOperator::Typeof
                ) =>
            {
                self.condition(&it.argument);
            }
            // The walk comes to its left side anyway.
            Expression::LogicalExpression(it) => self.condition(&it.right),
            other => self.check(targets::of_expression(other)),
        }
    }

    fn check(&mut self, target: Option<Target<'a>>) {
        let Some(Target { field, .. }) = target else {
            return;
        };
        self.finder.check(field);
        if let Some(origin) = self.functions.last().and_then(|it| it.origins.get(field)) {
            self.finder.check(origin);
        }
    }
}

fn means_nothing_yet(value: &Expression) -> bool {
    value.is_null_or_undefined() || value.is_void() || value.is_specific_string_literal("undefined")
}

fn name_of<'a>(key: &PropertyKey<'a>) -> Option<&'a str> {
    match key {
        PropertyKey::StaticIdentifier(it) => Some(it.name.as_str()),
        PropertyKey::PrivateIdentifier(it) => Some(it.name.as_str()),
        PropertyKey::StringLiteral(it) => Some(it.value.as_str()),
        _ => None,
    }
}
