//! Finds the fields of an object that get their value on first use. Objects ask about their own
//! state all the time, so it takes a store that happens for want of a value.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

#[derive(Default)]
pub(crate) struct LazyFields<'a> {
    guards: Vec<Guard<'a>>,
    /// For each field, the offsets of its stores and the methods that they are in.
    stores: HashMap<&'a str, Vec<(u32, Option<&'a str>)>>,
    /// The same stores by their offsets.
    fields: BTreeMap<u32, &'a str>,
    calls: HashMap<&'a str, Vec<u32>>,
}

struct Guard<'a> {
    field: &'a str,
    start: u32,
    without_value: Range<u32>,
    is_flag: bool,
}

pub(crate) struct LazyField {
    /// From the guard to the end of the code that makes the value.
    pub range: Range<u32>,
    pub store: u32,
}

impl<'a> LazyFields<'a> {
    /// The code at `start` lets that in `without_value` run only if the field has no value.
    pub fn guard(&mut self, field: &'a str, start: u32, without_value: Range<u32>) {
        self.guards.push(Guard {
            field,
            start,
            without_value,
            is_flag: false,
        });
    }

    /// The field may say that another one is out of date, as a flag or a deadline does. If so,
    /// `body` renews both.
    pub fn flag(&mut self, field: &'a str, start: u32, body: Range<u32>) {
        self.guards.push(Guard {
            field,
            start,
            without_value: body,
            is_flag: true,
        });
    }

    pub fn store(&mut self, field: &'a str, offset: u32, method: Option<&'a str>) {
        self.stores.entry(field).or_default().push((offset, method));
        self.fields.insert(offset, field);
    }

    /// A call of one of the object's own methods.
    pub fn call(&mut self, method: &'a str, offset: u32) {
        self.calls.entry(method).or_default().push(offset);
    }

    pub fn found(&self) -> impl Iterator<Item = LazyField> {
        self.guards.iter().filter_map(|guard| {
            let stores = self.stores.get(guard.field)?;
            let setters = stores
                .iter()
                .filter_map(|(_, method)| self.calls.get((*method)?));
            let offsets = stores
                .iter()
                .map(|(offset, _)| offset)
                .chain(setters.flatten());
            let store = *offsets
                .filter(|it| guard.without_value.contains(it))
                .min()?;
            let range = guard.start..guard.without_value.end;
            let mut stored = self.fields.range(guard.without_value.clone());
            let is_by_call = !self.fields.contains_key(&store);
            let renews_another = is_by_call || stored.any(|(_, &it)| it != guard.field);
            (!guard.is_flag || renews_another).then_some(LazyField { range, store })
        })
    }
}
