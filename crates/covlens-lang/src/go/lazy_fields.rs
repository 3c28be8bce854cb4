//! Finds the fields that get their value on first use, as in `if p.x == nil { p.x = load() }`.
//!
//! Go asks whether a field is nil all the time, so that alone does not make its setters caches.

use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::Node;

use super::syntax::range;

#[derive(Default)]
pub struct LazyFields<'a> {
    /// Literals count as part of the declaration around them.
    functions: Vec<Function<'a>>,
    /// The names of a function, and of a field that it sets.
    setters: HashSet<(&'a str, &'a str)>,
    last_if: Option<If>,
}

#[derive(Default)]
struct Function<'a> {
    name: &'a str,
    end: u32,
    /// Fields with the statements that ask whether they have a value.
    guards: Vec<(&'a str, If)>,
    /// Names with their offsets.
    stored_fields: Vec<(&'a str, u32)>,
    called_methods: Vec<(&'a str, u32)>,
}

#[derive(Clone)]
struct If {
    statement: Range<u32>,
    body_start: u32,
}

pub struct LazyField {
    /// From the guard to the end of the code that makes the value.
    pub range: Range<u32>,
    pub store: u32,
}

impl<'a> LazyFields<'a> {
    pub fn enter_function(&mut self, name: &'a str, function: Node) {
        self.functions.push(Function {
            name,
            end: range(function).end,
            ..Function::default()
        });
    }

    pub fn enter_if(&mut self, statement: Node, body: Node) {
        self.last_if = Some(If {
            statement: range(statement),
            body_start: range(body).start,
        });
    }

    /// The code asks whether the field has a value. That counts only in the head of an `if`.
    pub fn ask(&mut self, field: &'a str, offset: u32) {
        let guard = self.last_if.clone().filter(|it| offset < it.body_start);
        if let (Some(function), Some(guard)) = (self.functions.last_mut(), guard) {
            function.guards.push((field, guard));
        }
    }

    pub fn store(&mut self, field: &'a str, offset: u32) {
        if let Some(function) = self.functions.last_mut() {
            function.stored_fields.push((field, offset));
            self.setters.insert((function.name, field));
        }
    }

    /// A call of a method of the receiver.
    pub fn call(&mut self, method: &'a str, offset: u32) {
        if let Some(function) = self.functions.last_mut() {
            function.called_methods.push((method, offset));
        }
    }

    pub fn found(&self) -> Vec<LazyField> {
        let mut found = Vec::new();
        for function in &self.functions {
            for (field, guard) in &function.guards {
                let stores = self.stores_of(field, function);
                let Some(store) = stores.filter(|&it| it > guard.body_start).min() else {
                    continue;
                };
                // Otherwise the guard returns early.
                let end = match guard.statement.contains(&store) {
                    true => guard.statement.end,
                    false => function.end,
                };
                let range = guard.statement.start..end;
                found.push(LazyField { range, store });
            }
        }
        found
    }

    /// Where the function sets the field, or calls a method that does.
    fn stores_of(&self, field: &str, function: &Function<'a>) -> impl Iterator<Item = u32> {
        let own = function.stored_fields.iter();
        let own = own.filter(move |(name, _)| *name == field);
        let calls = function.called_methods.iter();
        let calls = calls.filter(move |(name, _)| self.setters.contains(&(name, field)));
        own.chain(calls).map(|&(_, offset)| offset)
    }
}
