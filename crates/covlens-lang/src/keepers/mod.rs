//! Finds the code that keeps values from one test to the next, from facts that a language reports
//! as it walks a file.

mod lazy_fields;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use covlens_model::{Keeper, Outline, Sharing};

use self::lazy_fields::LazyFields;
use crate::lines::LineIndex;

const CACHE_WORDS: [&str; 6] = ["cache", "memo", "lazy", "once", "reify", "singleton"];

/// Whether a name has a part such as `cache`, as `lru_cache` and `OnceValue` do.
pub(crate) fn sounds_like_a_cache(name: &str) -> bool {
    let starts_part = |offset: usize| {
        let before = name.as_bytes()[..offset].last();
        before.is_none_or(|it| !it.is_ascii_alphabetic())
            || name.as_bytes()[offset].is_ascii_uppercase()
    };
    let lower = name.to_ascii_lowercase();
    let mut found = CACHE_WORDS.iter().flat_map(|it| lower.match_indices(it));
    found.any(|(offset, _)| starts_part(offset) && !lower[offset..].starts_with("memory"))
}

/// Where a value goes: in `a.b[k].c = v`, `root` is `a` and `field` is `c`.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub root: &'a str,
    /// The last name, which may be the root itself.
    pub field: &'a str,
    /// Whether the root is the method's own object.
    pub is_receiver: bool,
    /// Whether it may be one of many entries in a collection.
    pub is_entry: bool,
}

#[derive(Default)]
pub(crate) struct KeeperFinder<'a> {
    pub lazy_fields: LazyFields<'a>,
    scopes: Vec<Scope<'a>>,
    current: Option<usize>,
    stores: Vec<Store<'a>>,
    checked_anywhere: HashSet<&'a str>,
    check_offsets: Vec<u32>,
    wrappers: Vec<Found>,
    /// By the offset of the store.
    creations: HashMap<u32, Vec<u32>>,
}

#[derive(Default)]
struct Scope<'a> {
    range: Range<u32>,
    outer: Option<usize>,
    declared: HashSet<&'a str>,
    checked: HashSet<&'a str>,
    called: HashSet<&'a str>,
}

struct Store<'a> {
    target: Target<'a>,
    scope: usize,
    offset: u32,
}

struct Found {
    range: Range<u32>,
    /// An offset in the statement that runs when a value is stored.
    store: Option<u32>,
    names: Vec<String>,
    is_cache: bool,
    runs_unknown_code: bool,
    sharing: Sharing,
}

impl<'a> KeeperFinder<'a> {
    pub fn enter_function(&mut self, range: Range<u32>) {
        self.scopes.push(Scope {
            range,
            outer: self.current,
            ..Scope::default()
        });
        self.current = Some(self.scopes.len() - 1);
    }

    pub fn leave_function(&mut self) {
        self.current = self.current.and_then(|it| self.scopes[it].outer);
    }

    /// A parameter or local variable of the current function, wherever in it.
    pub fn declare(&mut self, name: &'a str) {
        if let Some(scope) = self.current {
            self.scopes[scope].declared.insert(name);
        }
    }

    /// The code asks whether there is a value under this last name yet, as `if x is None`,
    /// `key in table` and `table.get(key)` do. An object's own plain fields go to `lazy_fields`.
    pub fn check(&mut self, field: &'a str) {
        if let Some(scope) = self.current {
            self.scopes[scope].checked.insert(field);
            self.checked_anywhere.insert(field);
        }
    }

    /// The same, at an offset that may be in the statement that stores, as in `x ??= make()`.
    pub fn check_at(&mut self, field: &'a str, offset: u32) {
        self.check(field);
        self.check_offsets.push(offset);
    }

    /// A call of what a variable holds.
    pub fn call(&mut self, name: &'a str) {
        if let Some(scope) = self.current {
            self.scopes[scope].called.insert(name);
        }
    }

    /// An assignment, or a call that adds to a collection, at `offset`. Those that give a new object
    /// its first values need not be reported.
    pub fn store(&mut self, target: Target<'a>, offset: u32) {
        if let Some(scope) = self.current {
            self.stores.push(Store {
                target,
                scope,
                offset,
            });
        }
    }

    /// A library keeps the results of the code in `range`, which others then get at by `name`.
    /// `first_statement` is the offset of one that runs each time that a value is made.
    pub fn wrapper(&mut self, range: Range<u32>, name: &str, first_statement: Option<u32>) {
        self.wrappers.push(Found {
            range,
            store: first_statement,
            names: vec![name.to_owned()],
            is_cache: true,
            runs_unknown_code: false,
            sharing: Sharing::Unknown,
        });
    }

    /// The code in `range` makes a value on first use, and keeps it under no key. It starts with the
    /// statement that asks for the value. `making` is an offset in one that runs only to make it.
    pub fn single_value(&mut self, range: Range<u32>, making: Option<u32>) {
        self.wrappers.push(Found {
            range,
            store: making,
            names: Vec::new(),
            is_cache: true,
            runs_unknown_code: false,
            sharing: Sharing::SingleValue,
        });
    }

    /// The store at `offset` goes into the method's own object. The code at each of `creations`
    /// makes such an object, with nothing in that place.
    pub fn per_object(&mut self, offset: u32, creations: Vec<u32>) {
        self.creations.insert(offset, creations);
    }

    pub fn add_to(mut self, outline: &mut Outline, lines: &LineIndex) {
        for field in std::mem::take(&mut self.lazy_fields).found() {
            self.single_value(field.range, Some(field.store));
        }
        let wrappers = std::mem::take(&mut self.wrappers);
        let stores = self.stores.iter().filter_map(|store| self.judge(store));
        let mut by_start: Vec<_> = outline.statements.iter().collect();
        by_start.sort_by_key(|statement| statement.span.start);
        // A statement inside an earlier part of the same one has a probe that fires less often.
        let probe_at = |offset: u32| {
            let position = lines.position(offset);
            let count = by_start.partition_point(|it| it.span.start <= position);
            let last = by_start[..count].last()?;
            last.span.contains(position).then_some(last.probe)
        };
        let checks: HashSet<_> = self
            .check_offsets
            .iter()
            .copied()
            .filter_map(probe_at)
            .collect();
        let sharing = |found: &Found| {
            let fires_for_all = found
                .store
                .and_then(probe_at)
                .is_some_and(|it| checks.contains(&it));
            let offsets = found.store.and_then(|it| self.creations.get(&it));
            // An object that is created without a probe may be anyone's.
            let creations: Option<Vec<_>> =
                offsets.and_then(|all| all.iter().copied().map(probe_at).collect());
            match creations.filter(|it| !it.is_empty()) {
                _ if found.sharing == Sharing::SingleValue => Sharing::SingleValue,
                Some(creations) => Sharing::PerObject { creations },
                None if found.is_cache && fires_for_all => Sharing::Unknown,
                None => found.sharing.clone(),
            }
        };
        let keepers = stores.chain(wrappers).map(|found| Keeper {
            sharing: sharing(&found),
            span: lines.span(found.range),
            probe: found.store.and_then(probe_at),
            names: found.names,
            is_cache: found.is_cache,
            runs_unknown_code: found.runs_unknown_code,
        });
        outline.keepers = keepers.collect();
    }

    fn owner_of(&self, name: &str, scope: usize) -> Option<usize> {
        let mut around = std::iter::successors(Some(scope), |&it| self.scopes[it].outer);
        around.find(|&it| self.scopes[it].declared.contains(name))
    }

    fn judge(&self, store: &Store) -> Option<Found> {
        let Target {
            root,
            field,
            is_receiver,
            is_entry,
        } = store.target;
        let scope = &self.scopes[store.scope];
        let is_guarded = scope.checked.contains(field);
        let is_named_so = sounds_like_a_cache(root) || sounds_like_a_cache(field);
        let is_cache = is_guarded || is_named_so;
        let owner = self.owner_of(root, store.scope);
        let is_table = is_entry && (is_cache || self.checked_anywhere.contains(field));
        let is_kept = match owner {
            _ if is_receiver => is_table || is_named_so,
            None => true,
            Some(owner) if owner == store.scope => is_named_so,
            Some(_) => is_cache,
        };

        let is_given = |name: &&str| {
            let owner = self.owner_of(name, store.scope);
            owner.is_some_and(|it| it != store.scope || is_named_so)
        };
        let is_global = owner.is_none() && !is_receiver;
        // Whoever wants a value that is guarded goes through the guard.
        let is_read_elsewhere = is_global || !is_guarded;
        is_kept.then(|| Found {
            range: scope.range.clone(),
            store: Some(store.offset),
            names: Vec::from_iter(is_read_elsewhere.then(|| field.to_owned())),
            is_cache,
            runs_unknown_code: is_cache && scope.called.iter().any(is_given),
            sharing: match is_table {
                true => Sharing::Unknown,
                false => Sharing::Replaced,
            },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cache_word_counts_only_at_the_start_of_a_part() {
        for name in ["lru_cache", "_CACHE", "OnceValue", "useMemo", "memoize"] {
            assert!(sounds_like_a_cache(name), "{name}");
        }
        for name in ["nonce", "concept", "memory", "größe"] {
            assert!(!sounds_like_a_cache(name), "{name}");
        }
    }
}
