//! Marks the tests that get a value from a cache, which an earlier test filled through changed code.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Deref;
use std::slice;

use covlens_model::{Block, FileRecord, Hits, Keeper, Node, ProjectPath, Record, Sharing};
use roaring::MultiOps;

use super::callers::Callers;
use super::marks::Marks;
use super::mentions::{Mention, Places};
use super::text::{self, Lines};
use super::{Exemption, Rank, Reason, Subject, borrowers};

/// A keeper in a source, or in test code.
pub struct Place<'a> {
    path: &'a ProjectPath,
    pub file: Option<&'a FileRecord>,
    text: &'a [u8],
    pub keeper: &'a Keeper,
}

impl Place<'_> {
    fn store_slot(&self) -> Option<u32> {
        Some(self.file?.first_slot + self.keeper.probe?)
    }

    /// Whether one of its statements has one of these slots.
    fn holds_any(&self, slots: &Hits) -> bool {
        let file = self
            .file
            .filter(|it| slots.range_cardinality(it.slots()) > 0);
        file.is_some_and(|file| {
            file.outline.statements.iter().any(|it| {
                self.keeper.span.contains(it.span.start)
                    && slots.contains(file.first_slot + it.probe)
            })
        })
    }

    fn reason(&self) -> Reason {
        let (path, line) = (self.path, self.keeper.span.start.line);
        let text = format!("may use a value that {path}:{line} kept from an earlier test");
        let mut reason = Reason::new(Rank::Mentions, text);
        reason.exemption = self.store_slot().map(|store| Exemption {
            store,
            is_only_for_groups: self.keeper.sharing != Sharing::Replaced,
        });
        reason
    }
}

pub fn mark(marks: &mut Marks) {
    let record = marks.subject.record;
    let by_slot = tests_by_slot(record, &marks.edited_slots);
    let mut fillers: BTreeSet<usize> = by_slot.values().flatten().copied().collect();
    fillers.extend(&marks.readers);
    if !fillers.is_empty() {
        marks.only_in_processes_of(&fillers, |marks| {
            follow_values(marks, fillers.clone(), &by_slot)
        });
    }
}

/// `by_slot` has the tests that reach each edited slot.
fn follow_values(
    marks: &mut Marks,
    mut fillers: BTreeSet<usize>,
    by_slot: &HashMap<u32, Vec<usize>>,
) {
    let record = marks.subject.record;
    let mut waiting = keepers(marks.subject);
    let stores: Hits = waiting.iter().filter_map(Place::store_slot).collect();
    let by_store = tests_by_slot(record, &stores);
    // Code that runs in just those tests that fill a cache is taken to help fill it.
    let companies: HashSet<&Vec<usize>> = by_slot.values().collect();
    let mut kept_names = Vec::new();

    // What is made from a cached value may be cached in turn.
    loop {
        let reached = fillers.iter().map(|&it| &record.tests[it].hits).union();
        let (subject, edited, names) = (
            marks.subject,
            marks.edited_slots.clone(),
            kept_names.clone(),
        );
        // That takes a reading of all that the tests reach, which only a cache makes necessary.
        let callers = LazyCell::new(|| Callers::new(subject, &reached, &edited, &names));
        mark_lazy_imports(marks, &fillers, &callers);
        let affected: Vec<Place> = waiting
            .extract_if(.., |place| match place.store_slot() {
                Some(slot) if reached.contains(slot) => {
                    place.keeper.runs_unknown_code
                        || place.holds_any(&marks.edited_slots)
                        || companies.contains(&by_store[&slot])
                        || by_store[&slot].iter().any(|it| marks.readers.contains(it))
                        || callers.include(place.path, place.text, place.keeper.span)
                }
                Some(_) => false,
                None => {
                    is_near_a_reader(marks, place)
                        || place.holds_any(&marks.edited_slots)
                        || callers.include(place.path, place.text, place.keeper.span)
                }
            })
            .collect();
        if affected.is_empty() {
            return;
        }
        for place in &affected {
            let borrowers = mark_users(marks, place);
            if borrowers.as_ref().is_none_or(|it| !it.is_empty()) {
                kept_names.extend(&place.keeper.names);
            }
            fillers.extend(borrowers.into_iter().flatten());
        }
        fillers.extend(marks.settle());
    }
}

pub fn keepers<'a>(subject: &Subject<'a>) -> Vec<Place<'a>> {
    let record = subject.record;
    let sources = record.files.iter();
    let sources = sources.map(|it| (&it.path, Some(it), it.source, &it.outline.keepers));
    let inputs = record.inputs.iter().flatten();
    let inputs = inputs.map(|it| (&it.path, None, Some(it.hash), &it.keepers));
    let mut places = Vec::new();
    for (path, file, hash, keepers) in sources.chain(inputs) {
        let text = hash.and_then(|hash| subject.texts.get(&hash));
        places.extend(keepers.iter().map(|keeper| Place {
            path,
            file,
            text: text.map_or(&[], Vec::as_slice),
            keeper,
        }));
    }
    places
}

fn tests_by_slot(record: &Record, slots: &Hits) -> HashMap<u32, Vec<usize>> {
    let mut by_slot: HashMap<u32, Vec<usize>> = HashMap::new();
    for (index, test) in record.tests.iter().enumerate() {
        if !test.hits.is_disjoint(slots) {
            for slot in &test.hits & slots {
                by_slot.entry(slot).or_default().push(index);
            }
        }
    }
    by_slot
}

/// Without a probe, nothing shows whether a test that read a changed file filled this cache.
fn is_near_a_reader(marks: &Marks, place: &Place) -> bool {
    let tests = &marks.subject.record.tests;
    marks.readers.iter().any(|&index| match place.file {
        Some(file) => tests[index].hits.range_cardinality(file.slots()) > 0,
        None => {
            !marks.homes.has_near(place.path) || marks.homes.tests_near(place.path).contains(&index)
        }
    })
}

/// Returns them if probes tell who they are. Otherwise they wait for `settle`.
pub fn mark_users(marks: &mut Marks, place: &Place) -> Option<Vec<usize>> {
    let record = marks.subject.record;
    let borrowers = (place.file).and_then(|file| borrowers::of(record, file, place.keeper));
    match &borrowers {
        Some(tests) => marks.tests(tests.clone(), &place.reason()),
        None => mark_all_users(marks, place),
    }
    borrowers
}

fn mark_all_users(marks: &mut Marks, place: &Place) {
    let Place { path, keeper, .. } = place;
    let reason = place.reason();
    let language = (marks.subject.language_of)(path);
    match (place.file, language) {
        (Some(file), _) => {
            let functions = file.outline.functions.iter();
            let within = functions.filter(|it| keeper.span.contains(it.span.start));
            let around = (file.outline.places().function_at(keeper.span.start))
                .filter(|_| keeper.sharing == Sharing::SingleValue);
            for function in within.chain(around) {
                marks.slot(file.first_slot + function.probe, &reason);
            }
        }
        (None, Some(language)) => return mark_users_in_test_code(marks, place, language),
        (None, None) => {}
    }
    for name in &keeper.names {
        marks.mention(Mention {
            word: name.clone(),
            language,
            places: Places::InFunctions,
            except: None,
            reason: reason.clone(),
        });
    }
}

fn mark_users_in_test_code(marks: &mut Marks, place: &Place, language: &'static str) {
    let (path, reason) = (place.path, place.reason());
    let tree = (marks.subject.tree_of)(path, place.text).unwrap_or_else(Block::empty);
    if !marks.homes.has_near(path) {
        if !marks.homes.is_left_out(path, &tree) {
            marks.language(language, reason.text.to_string());
        }
    } else if !is_within_one_test(&tree, place.keeper) {
        marks.tests_near(path, &reason);
        marks.importers_of(path, language, &reason);
    }
}

/// What a test keeps for itself ends with it.
fn is_within_one_test(tree: &Block, keeper: &Keeper) -> bool {
    let is_test = |node: &Node| {
        let within = Node::with_descendants(slice::from_ref(node)).into_iter();
        node.title.is_some() && within.skip(1).all(|it| it.title.is_none())
    };
    tree.nodes_around(keeper.span.start).any(is_test)
}

/// A module that a test is the first to import keeps what its top level computes for all later ones.
fn mark_lazy_imports<'a>(
    marks: &mut Marks,
    fillers: &BTreeSet<usize>,
    callers: &impl Deref<Target = Callers<'a>>,
) {
    let subject = marks.subject;
    let record = subject.record;
    let mut seen = HashSet::new();
    for &index in fillers {
        let test = &record.tests[index];
        let group = test.group as usize;
        for file in &test.uses.loaded & &record.groups[group].uses.loaded {
            let Some(file) = record.files.get(file as usize) else {
                continue;
            };
            let is_reader = marks.readers.contains(&index);
            let text = file.source.and_then(|hash| subject.texts.get(&hash));
            if seen.insert((&file.path, group, is_reader))
                && (is_reader || text.is_some_and(|it| calls_at_top(file, it, callers)))
            {
                let text = format!("loads {}, whose top level may run changed code", file.path);
                marks.group(group, &Reason::new(Rank::Shares, text));
            }
        }
    }
}

fn calls_at_top(file: &FileRecord, text: &[u8], callers: &Callers) -> bool {
    let lines = Lines::new(text);
    let definitions: HashSet<u32> = file.outline.functions.iter().map(|it| it.line).collect();
    let at_top = file.outline.statements.iter();
    let spans = at_top.filter(|it| it.function.is_none()).map(|it| it.span);
    let numbers = spans.flat_map(|span| span.start.line..=span.end.line);
    let mut code = (numbers.filter(|it| !definitions.contains(it))).map(|it| lines.between(it, it));
    code.any(|line| {
        (line.contains(&b'(') || line.contains(&b'@'))
            && text::words(line).any(|word| callers.has_name(word))
    })
}
