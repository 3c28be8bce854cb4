//! Reports the stores and checks from which `KeeperFinder` finds caches and other lasting state.
//!
//! It is a walk of its own, since code that is left out of coverage keeps values too.

mod callbacks;
mod questions;
mod targets;
#[cfg(test)]
mod tests;
mod wrappers;

use std::collections::{HashMap, HashSet};

use oxc_ast::AstKind;
use oxc_ast::ast::{
    AssignmentExpression, CallExpression, Expression, Function, IfStatement, MethodDefinitionKind,
    Program, PropertyKey, PropertyKind, Statement, VariableDeclarator,
};
use oxc_ast_visit::VisitJs;
use oxc_span::{GetSpan, Span};

use self::wrappers::Wrappers;
use crate::keepers::{KeeperFinder, Target};

pub fn find<'a>(program: &Program<'a>) -> KeeperFinder<'a> {
    let mut scan = Scan::default();
    scan.visit_program(program);
    scan.wrappers.add_to(&mut scan.finder);
    scan.finder
}

#[derive(Default)]
struct Scan<'a> {
    finder: KeeperFinder<'a>,
    wrappers: Wrappers<'a>,
    /// The functions around the current place, outermost first.
    functions: Vec<OpenFunction<'a>>,
    /// The offset of the last class constructor that was seen.
    constructor: Option<u32>,
    /// The offset and name of the last getter that was seen.
    getter: Option<(u32, &'a str)>,
    /// The same for any function that is given a name as a property.
    method: Option<(u32, &'a str)>,
    /// Functions that count as part of the one around them.
    loop_bodies: HashSet<Span>,
    /// The last one that was seen.
    test_body: Option<Span>,
}

struct OpenFunction<'a> {
    span: Span,
    is_constructor: bool,
    getter_of: Option<&'a str>,
    method_name: Option<&'a str>,
    /// The field that a local variable was read from, as in `const found = table[key]`.
    origins: HashMap<&'a str, Target<'a>>,
}

impl<'a> VisitJs<'a> for Scan<'a> {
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
            AstKind::IfStatement(it) => self.if_statement(it),
            AstKind::ConditionalExpression(it) => {
                self.ask(&it.test, it.consequent.span(), it.alternate.span());
            }
            AstKind::LogicalExpression(it) if it.operator.is_and() => {
                self.ask(&it.left, it.right.span(), Span::default());
            }
            AstKind::LogicalExpression(it) => self.ask(&it.left, Span::default(), it.right.span()),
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
                    self.method = Some((it.value.span.start, name));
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

impl<'a> Scan<'a> {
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
            method_name: self.method.filter(|it| it.0 == span.start).map(|it| it.1),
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
            self.method = Some((value.span().start, name));
        }
    }

    fn note_origin(&mut self, name: &'a str, value: &Expression<'a>) {
        if let (Some(function), Some(origin)) =
            (self.functions.last_mut(), targets::of_expression(value))
        {
            function.origins.insert(name, origin);
        }
    }

    fn assignment(&mut self, it: &AssignmentExpression<'a>) {
        for target in targets::of_pattern(&it.left) {
            let asked = questions::is_fallback_for(&it.right, target.field);
            if it.operator.is_logical() || asked {
                self.guard(target, it.span.start, it.span);
            }
            self.method = Some((it.right.span().start, target.field));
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
        let function = self.functions.last();
        let is_in_constructor = function.is_some_and(|it| it.is_constructor);
        if let Some(target) = target.filter(|it| !(it.is_receiver && is_in_constructor)) {
            if target.is_receiver {
                let method = function.and_then(|it| it.method_name);
                self.finder
                    .lazy_fields
                    .store(target.field, span.start, method);
            }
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
        if object.is_receiver && object.field == object.root {
            self.finder.lazy_fields.call(name, it.span.start);
        }
        match (object.field, name, it.arguments.len()) {
            ("Object" | "Reflect", "defineProperty", _) => self.define_property(first(), it.span),
            ("Object", "assign" | "defineProperties", _) | ("Reflect", "set", _) => {
                self.store(targets::entry_of(first()), it.span);
            }
            ("Object", "hasOwn", _) | ("Reflect", "has", _) => self.check(first()),
            ("hasOwnProperty" | "hasOwn" | "has", "call", _) => self.check(first()),
            (_, "call" | "apply", _) => self.finder.call(object.root),
            (_, "set", 2..) | (_, "add", 1) => {
                self.store(targets::entry_of(Some(object)), it.span);
            }
            (_, "push" | "unshift", _) => self.store(Some(object), it.span),
            (_, "has" | "get" | "hasOwnProperty" | "includes", 1) => self.check(Some(object)),
            _ => {}
        }
    }

    fn if_statement(&mut self, it: &IfStatement<'a>) {
        let last = match &it.consequent {
            Statement::BlockStatement(block) => block.body.last(),
            other => Some(other),
        };
        let returns = matches!(last, Some(Statement::ReturnStatement(_)));
        let function = self.functions.last().filter(|_| returns);
        let end = function.map_or(it.span.end, |function| function.span.end);
        let body = it.consequent.span();
        for field in questions::own_fields_in(&it.test) {
            self.finder
                .lazy_fields
                .flag(field, it.span.start, body.start..body.end);
        }
        self.ask(&it.test, body, Span::new(body.end, end));
    }

    /// `if_true` and `if_false` run only for that answer.
    fn ask(&mut self, condition: &Expression<'a>, if_true: Span, if_false: Span) {
        for (subject, is_true_without_value) in questions::asked_by(condition) {
            let without_value = if is_true_without_value {
                if_true
            } else {
                if_false
            };
            let origin = self
                .functions
                .last()
                .and_then(|it| it.origins.get(subject.field));
            for target in origin.copied().into_iter().chain([subject]) {
                self.guard(target, condition.span().start, without_value);
            }
        }
    }

    fn guard(&mut self, target: Target<'a>, start: u32, without_value: Span) {
        match target.is_receiver && !target.is_entry {
            true => self.finder.lazy_fields.guard(
                target.field,
                start,
                without_value.start..without_value.end,
            ),
            false => self.finder.check_at(target.field, start),
        }
    }

    fn check(&mut self, table: Option<Target<'a>>) {
        if let Some(Target { field, .. }) = table {
            let origin = self.functions.last().and_then(|it| it.origins.get(field));
            self.finder.check(origin.map_or(field, |it| it.field));
            self.finder.check(field);
        }
    }
}

fn name_of<'a>(key: &PropertyKey<'a>) -> Option<&'a str> {
    match key {
        PropertyKey::StaticIdentifier(it) => Some(it.name.as_str()),
        PropertyKey::PrivateIdentifier(it) => Some(it.name.as_str()),
        PropertyKey::StringLiteral(it) => Some(it.value.as_str()),
        _ => None,
    }
}
