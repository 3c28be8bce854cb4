//! Collects what is affected, in whatever terms a rule knows it, and turns that into tests.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use covlens_model::{Block, Group, Hits, Node, ProjectPath, Test, Uses};

use super::homes::Homes;
use super::mentions::{self, Mention, Places};
use super::{Declared, Exemption, Rank, Reason, Selection, Subject};

pub struct Marks<'a> {
    pub subject: &'a Subject<'a>,
    pub homes: Homes<'a>,
    pub edited_slots: Hits,
    /// Indexes of the tests that read a changed file.
    pub readers: BTreeSet<usize>,
    /// Sources that must be built again, and whether they must also be run from the top.
    pub rebuilt: BTreeMap<usize, bool>,
    /// Those whose runners may find a new test, or fail to build, whatever tests are selected.
    pub languages_to_start: HashSet<&'a str>,
    all_read: HashSet<&'a str>,
    imported: HashSet<ProjectPath>,
    followed: HashSet<(String, Option<Exemption>)>,
    tests: Vec<Option<Reason>>,
    groups: Vec<Option<Reason>>,
    languages: HashMap<&'static str, Reason>,
    all: Option<Reason>,
    /// These wait for `settle`, which goes through the tests once for all of them.
    slots: BTreeMap<u32, Vec<Reason>>,
    loaded: BTreeMap<u32, Reason>,
    read: HashMap<String, Reason>,
    read_unseen: Option<Reason>,
    mentions: Vec<Mention>,
}

fn keep_likelier(place: &mut Option<Reason>, reason: &Reason) {
    if place.as_ref().is_none_or(|it| reason.rank < it.rank) {
        *place = Some(reason.clone());
    }
}

impl<'a> Marks<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Self {
        let record = subject.record;
        let shared_uses = record.groups.iter().map(|group| &group.uses);
        let uses = record.tests.iter().map(|it| &it.uses).chain(shared_uses);
        Self {
            all_read: uses.flat_map(|it| &it.read).map(String::as_str).collect(),
            imported: HashSet::new(),
            followed: HashSet::new(),
            subject,
            homes: Homes::new(subject),
            languages_to_start: HashSet::new(),
            edited_slots: Hits::new(),
            readers: BTreeSet::new(),
            rebuilt: BTreeMap::new(),
            tests: vec![None; record.tests.len()],
            groups: vec![None; record.groups.len()],
            languages: HashMap::new(),
            all: None,
            slots: BTreeMap::new(),
            loaded: BTreeMap::new(),
            read: HashMap::new(),
            read_unseen: None,
            mentions: Vec::new(),
        }
    }

    pub fn test(&mut self, index: usize, reason: &Reason) {
        if !reason.spares_test(&self.subject.record.tests[index].hits) {
            keep_likelier(&mut self.tests[index], reason);
        }
    }

    pub fn tests(&mut self, indexes: Vec<usize>, reason: &Reason) {
        for index in indexes {
            self.test(index, reason);
        }
    }

    pub fn tests_of(&mut self, home: &ProjectPath, reason: &Reason) {
        self.tests(self.homes.tests_of(home).to_vec(), reason);
    }

    pub fn tests_near(&mut self, path: &ProjectPath, reason: &Reason) {
        self.tests(self.homes.tests_near(path), reason);
    }

    /// See `Homes::declared_by`.
    pub fn declared_by(
        &mut self,
        path: &ProjectPath,
        tree: &Block,
        way: &[&Node],
        reason: &Reason,
    ) {
        let declaration = self.homes.declared_by(path, tree, way);
        self.tests(declaration.tests, reason);
        let title = way.last().and_then(|node| node.title.as_ref());
        if let Some(title) = title.filter(|_| declaration.may_concern_others) {
            let text = format!("may use `{title}` in {path}, which {}", reason.text);
            let mut wider = Reason::new(Rank::Mentions, text);
            wider.exemption = reason.exemption;
            self.tests_near(path, &wider);
        }
    }

    /// The tests of this language whose runner may load several files of tests into one process.
    pub fn shared_processes(&mut self, language: &str, reason: &Reason) {
        let record = self.subject.record;
        let mut by_suite: HashMap<&str, HashSet<_>> = HashMap::new();
        let mut by_group: HashMap<usize, HashSet<_>> = HashMap::new();
        for test in &record.tests {
            by_suite.entry(&test.suite).or_default().insert(&test.home);
            by_group
                .entry(test.group as usize)
                .or_default()
                .insert(&test.home);
        }
        let sharing = by_group.into_iter().filter(|(_, homes)| homes.len() > 1);
        let sharing: HashSet<_> = sharing
            .map(|(index, _)| &record.groups[index].suite.name)
            .collect();
        for (index, test) in record.tests.iter().enumerate() {
            let may_share = sharing.contains(&test.suite) || by_suite[&*test.suite].len() == 1;
            if may_share && record.groups[test.group as usize].runtime == language {
                self.test(index, reason);
            }
        }
    }

    /// Drops what `mark` says of the tests and groups that can share no process with these tests.
    pub fn only_in_processes_of(&mut self, tests: &BTreeSet<usize>, mark: impl FnOnce(&mut Self)) {
        let record = self.subject.record;
        let groups = record.groups.iter();
        let is_isolated =
            |it: &Group| !it.is_suite_wide && (self.subject.isolates_files)(&it.runtime);
        let isolated = Vec::from_iter(groups.map(is_isolated));
        if !isolated.contains(&true) {
            return mark(self);
        }
        let (tests_before, groups_before) = (self.tests.clone(), self.groups.clone());
        mark(self);

        let homes: HashSet<_> = tests.iter().map(|&it| &record.tests[it].home).collect();
        let mut is_apart = isolated;
        for test in record.tests.iter().filter(|it| homes.contains(&it.home)) {
            is_apart[test.group as usize] = false;
        }
        for (index, before) in tests_before.into_iter().enumerate() {
            if is_apart[record.tests[index].group as usize] {
                self.tests[index] = before;
            }
        }
        for (index, before) in groups_before.into_iter().enumerate() {
            if is_apart[index] {
                self.groups[index] = before;
            }
        }
    }

    pub fn group(&mut self, index: usize, reason: &Reason) {
        keep_likelier(&mut self.groups[index], reason);
    }

    /// The tests that run in this language, or start a program that may.
    pub fn language(&mut self, language: &'static str, text: String) {
        let reason = Reason::new(Rank::Unknown, text);
        self.read_unseen(&reason);
        self.languages.entry(language).or_insert(reason);
    }

    pub fn everything(&mut self, reason: &Reason) {
        self.all.get_or_insert_with(|| reason.clone());
    }

    /// The tests that reach the slot, and those whose group does.
    pub fn slot(&mut self, slot: u32, reason: &Reason) {
        let reasons = self.slots.entry(slot).or_default();
        if reasons.iter().all(|it| it.exemption != reason.exemption) {
            reasons.push(reason.clone());
        }
    }

    /// The tests for which the source with this index is loaded.
    pub fn loaded(&mut self, file: usize, reason: &Reason) {
        (self.loaded.entry(file as u32)).or_insert_with(|| reason.clone());
    }

    pub fn read(&mut self, path: &str, reason: &Reason) {
        (self.read.entry(path.to_owned())).or_insert_with(|| reason.clone());
    }

    pub fn read_unseen(&mut self, reason: &Reason) {
        self.read_unseen.get_or_insert_with(|| reason.clone());
    }

    pub fn mention(&mut self, mention: Mention) {
        self.mentions.push(mention);
    }

    /// Looks for a variable that holds what `mention` names, in the same way.
    pub fn follow(&mut self, variable: &[u8], mention: &Mention) {
        let word = String::from_utf8_lossy(variable).into_owned();
        if word != mention.word
            && self
                .followed
                .insert((word.clone(), mention.reason.exemption))
        {
            self.mention(Mention {
                word,
                language: mention.language,
                places: Places::InFunctions,
                except: None,
                reason: mention.reason.clone(),
            });
        }
    }

    /// The tests whose files import this file of tests, by any number of steps.
    pub fn importers_of(&mut self, path: &ProjectPath, language: &'static str, reason: &Reason) {
        if !(self.subject.is_test_of_package)(path) && self.imported.insert(path.clone()) {
            let mut mention = Mention::import_of(path, language, reason.clone());
            mention.places = Places::ImportsOfTests(path.clone());
            self.mention(mention);
        }
    }

    pub fn was_read(&self, path: &ProjectPath) -> bool {
        self.all_read.contains(path.as_str())
    }

    /// Marks the tests and groups for all that has been waiting. Returns the tests concerned.
    pub fn settle(&mut self) -> Vec<usize> {
        while !self.mentions.is_empty() {
            let waiting = std::mem::take(&mut self.mentions);
            mentions::mark(self, &waiting);
        }
        let record = self.subject.record;
        for (index, file) in record.files.iter().enumerate() {
            let language = (self.subject.language_of)(&file.path);
            if let Some(reason) = language.and_then(|it| self.languages.get(it)) {
                self.loaded(index, &reason.clone());
            }
        }

        let slots: Hits = self.slots.keys().collect();
        let loaded: Hits = self.loaded.keys().collect();
        let reason_for = |hits: &Hits, uses: &Uses, spares: fn(&Reason, &Hits) -> bool| {
            let common =
                |a: &Hits, b: &Hits| (!a.is_disjoint(b)).then(|| a & b).into_iter().flatten();
            let mut by_slots = common(hits, &slots).flat_map(|slot| &self.slots[&slot]);
            let by_slot = by_slots.find(|reason| !spares(reason, hits));
            let by_read = uses.read.iter().find_map(|path| self.read.get(path));
            let by_load = common(&uses.loaded, &loaded)
                .next()
                .map(|file| &self.loaded[&file]);
            let by_program = self.read_unseen.as_ref().filter(|_| uses.read_unseen);
            let reason = by_slot.or(by_read).or(by_load).or(by_program);
            (reason, by_read.is_some())
        };
        let mut concerned = Vec::new();
        for (index, test) in record.tests.iter().enumerate() {
            if let (Some(reason), is_reader) =
                reason_for(&test.hits, &test.uses, Reason::spares_test)
            {
                concerned.push(index);
                keep_likelier(&mut self.tests[index], reason);
                self.readers.extend(is_reader.then_some(index));
            }
        }
        for (place, group) in self.groups.iter_mut().zip(&record.groups) {
            if let (Some(reason), _) = reason_for(&group.hits, &group.uses, Reason::spares_group) {
                keep_likelier(place, &as_shared(reason));
            }
        }
        self.slots.clear();
        concerned
    }

    pub fn finish(mut self, new_tests: Vec<Declared>) -> Selection {
        self.mark_families();
        let record = self.subject.record;
        let blanket = |runtime: &str| self.all.as_ref().or(self.languages.get(runtime));
        let mut suites = HashMap::new();
        for (place, group) in self.groups.iter_mut().zip(&record.groups) {
            if let Some(reason) = blanket(&group.runtime) {
                keep_likelier(place, reason);
            }
            if let Some(reason) = place.as_ref().filter(|_| group.is_suite_wide) {
                suites.insert(&group.suite.name, reason.clone());
            }
        }
        for (place, test) in self.tests.iter_mut().zip(&record.tests) {
            let of_group = self.groups[test.group as usize].as_ref();
            if let Some(reason) = of_group.or(suites.get(&test.suite)) {
                keep_likelier(place, reason);
            }
        }

        let runtime_of = |test: &Test| &record.groups[test.group as usize].runtime;
        let blankets = record.tests.iter().map(|test| blanket(runtime_of(test)));
        let blankets: Option<Vec<&Reason>> = blankets.collect();
        let all = blankets.and_then(|it| it.first().copied());
        Selection {
            all: self.all.as_ref().or(all).cloned(),
            groups_to_load: self.groups_to_load(),
            reasons: self.tests,
            new_tests,
        }
    }

    /// A subtest depends on what its parents do, and takes them along when it runs or fails.
    fn mark_families(&mut self) {
        let own = self.tests.clone();
        for (parent, subtest) in self.families() {
            if let Some(reason) = &own[parent] {
                keep_likelier(&mut self.tests[subtest], reason);
            }
            if let Some(reason) = own[subtest].as_ref().filter(|it| it.rank != Rank::Gone) {
                keep_likelier(&mut self.tests[parent], reason);
            }
        }
    }

    /// Each pair of a test and one within it.
    pub fn families(&self) -> Vec<(usize, usize)> {
        let record = self.subject.record;
        let mut by_parent: HashMap<(&str, &str), Vec<usize>> = HashMap::new();
        for (index, test) in record.tests.iter().enumerate() {
            let runtime = &record.groups[test.group as usize].runtime;
            for id in (self.subject.parent_ids)(runtime, &test.id) {
                by_parent.entry((&test.suite, id)).or_default().push(index);
            }
        }
        let mut pairs = Vec::new();
        for (index, test) in record.tests.iter().enumerate() {
            let subtests = by_parent
                .get(&(&*test.suite, &*test.id))
                .into_iter()
                .flatten();
            pairs.extend(subtests.map(|&subtest| (index, subtest)));
        }
        pairs
    }

    /// A source can break a build where no test reaches it, and a new definition runs on loading.
    fn groups_to_load(&self) -> BTreeSet<usize> {
        let record = self.subject.record;
        let marked = self.groups.iter().enumerate();
        let mut to_load: BTreeSet<usize> = marked
            .filter_map(|(i, it)| it.as_ref().map(|_| i))
            .collect();
        let selected = record.tests.iter().zip(&self.tests);
        let busy: HashSet<usize> = selected
            .filter_map(|(test, reason)| reason.as_ref().map(|_| test.group as usize))
            .collect();
        for (&file, &runs_from_top) in &self.rebuilt {
            let loads_it = |index: &usize| record.groups[*index].uses.loaded.contains(file as u32);
            if runs_from_top || !busy.iter().any(loads_it) {
                to_load.extend((0..record.groups.len()).find(loads_it));
            }
        }
        let mut suites: HashSet<_> = busy
            .iter()
            .map(|&it| &record.groups[it].suite.name)
            .collect();
        for (index, group) in record.groups.iter().enumerate() {
            if self.languages_to_start.contains(&*group.runtime) && suites.insert(&group.suite.name)
            {
                to_load.insert(index);
            }
        }
        to_load
    }
}

fn as_shared(reason: &Reason) -> Reason {
    match reason.rank {
        Rank::Shares | Rank::Unknown => reason.clone(),
        _ => Reason::new(Rank::Shares, format!("shared set-up {}", reason.text)),
    }
}
