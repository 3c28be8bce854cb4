//! Finds the fields that get their value on first use, as in `if p.x == nil { p.x = load() }`.
//!
//! Go asks whether a field is nil all the time, so that alone does not make its setters caches.

use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::Node;

use crate::go::syntax::range;

#[derive(Default)]
pub struct LazyFields<'a> {
    /// Literals count as part of the declaration around them.
    functions: Vec<Function<'a>>,
    /// The names of a function, and of a field that it sets.
    setters: HashSet<(&'a str, &'a str)>,
    names: HashSet<&'a str>,
    last_if: Option<If>,
}

#[derive(Default)]
struct Function<'a> {
    name: &'a str,
    end: u32,
    guards: Vec<Guard<'a>>,
    /// Names with their offsets.
    stored_fields: Vec<(&'a str, u32)>,
    calls: Vec<Call<'a>>,
}

pub struct Call<'a> {
    pub name: &'a str,
    pub offset: u32,
    pub is_on_receiver: bool,
}

/// An `if` that asks whether a field has a value.
struct Guard<'a> {
    field: &'a str,
    place: If,
    is_entered_without_value: bool,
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
        self.names.insert(name);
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
    pub fn ask(&mut self, field: &'a str, offset: u32, is_true_without_value: bool) {
        let place = self.last_if.clone().filter(|it| offset < it.body_start);
        if let (Some(function), Some(place)) = (self.functions.last_mut(), place) {
            function.guards.push(Guard {
                field,
                place,
                is_entered_without_value: is_true_without_value,
            });
        }
    }

    pub fn store(&mut self, field: &'a str, offset: u32) {
        if let Some(function) = self.functions.last_mut() {
            function.stored_fields.push((field, offset));
            self.setters.insert((function.name, field));
        }
    }

    pub fn call(&mut self, call: Call<'a>) {
        if let Some(function) = self.functions.last_mut() {
            function.calls.push(call);
        }
    }

    pub fn found(&self) -> Vec<LazyField> {
        let mut found = Vec::new();
        for function in &self.functions {
            for guard in &function.guards {
                let stores = self.stores_of(guard, function);
                let guard = &guard.place;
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

    /// Where the function sets the guarded field, or calls another that may.
    fn stores_of(&self, guard: &Guard, function: &Function<'a>) -> impl Iterator<Item = u32> {
        let may_set_it = move |call: &&Call| {
            let is_in_other_file = call.is_on_receiver && !self.names.contains(call.name);
            let is_for_want_of_it =
                guard.is_entered_without_value && guard.place.statement.contains(&call.offset);
            self.setters.contains(&(call.name, guard.field))
                || (is_in_other_file && is_for_want_of_it)
        };
        let own = function.stored_fields.iter();
        let own = own.filter_map(move |&(name, offset)| (name == guard.field).then_some(offset));
        own.chain(function.calls.iter().filter(may_set_it).map(|it| it.offset))
    }
}
