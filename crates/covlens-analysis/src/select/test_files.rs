//! The tests that an edit to unmeasured code affects: to tests, their helpers, and what is ignored.

use std::collections::HashSet;

use covlens_model::{Block, Node, ProjectPath};

use super::marks::Marks;
use super::mentions::Mention;
use super::{Change, ChangeKind, Code, Declared, Rank, Reason, text};
use crate::compare::{Edit, compare};

/// Returns the tests that the file has gained.
pub fn mark(marks: &mut Marks, change: &Change, code: &Code) -> Vec<Declared> {
    let path = &change.path;
    let edits = (code.trees.as_ref()).map(|(old, new)| compare(old, new).edits);
    if change.kind == ChangeKind::Edited && edits.as_ref().is_some_and(Vec::is_empty) {
        return Vec::new();
    }
    let (old_titles, new_titles) = match &code.trees {
        Some((old, new)) => (titles_in(old), titles_in(new)),
        None => Default::default(),
    };
    let is_home = marks.homes.contains_key(path);
    let looks_like_home = change.kind == ChangeKind::Added
        || code.shares_names_in_folder
        || !(old_titles.is_empty() && new_titles.is_empty());
    if !is_home && !(code.declares_tests && looks_like_home) {
        marks.language(
            code.language,
            format!("{path} changed, and any test may use it"),
        );
        return Vec::new();
    }

    let file = TestFile { change, code };
    let edits =
        edits.filter(|all| change.kind == ChangeKind::Edited && all.iter().all(stays_within_tests));
    match &edits {
        Some(edits) => edits.iter().for_each(|it| file.mark_edited(marks, it)),
        None => file.mark_whole(marks),
    }
    file.mark_importers(marks);
    if change.is_backwards {
        return Vec::new();
    }

    let known: HashSet<&Vec<&str>> = old_titles.iter().collect();
    let mut gained: Vec<_> = new_titles
        .iter()
        .filter(|it| !known.contains(it))
        .cloned()
        .collect();
    if edits.is_some() {
        file.mark_gone(marks, &old_titles, &new_titles);
    }
    if change.kind == ChangeKind::Added && gained.is_empty() {
        gained.push(Vec::new());
    }
    let declared = gained.into_iter().map(|titles| Declared {
        path: path.clone(),
        language: code.language,
        titles: titles.into_iter().map(str::to_owned).collect(),
    });
    declared.collect()
}

/// The titles that lead to each test, outermost first.
fn titles_in(tree: &Block) -> Vec<Vec<&str>> {
    fn below(node: &Node) -> Vec<Vec<&str>> {
        let mut ways: Vec<_> = node.children().flat_map(below).collect();
        if let Some(title) = &node.title {
            if ways.is_empty() {
                ways.push(Vec::new());
            }
            ways.iter_mut().for_each(|way| way.insert(0, title));
        }
        ways
    }
    tree.nodes.iter().flat_map(below).collect()
}

fn is_of_whole_tests(edit: &Edit) -> bool {
    let mut nodes = edit.old.iter().chain(edit.new);
    nodes.all(|node| node.title.is_some())
}

fn stays_within_tests(edit: &Edit) -> bool {
    is_of_whole_tests(edit) || edit.holders().any(|node| node.title.is_some())
}

struct TestFile<'a> {
    change: &'a Change,
    code: &'a Code,
}

impl TestFile<'_> {
    fn path(&self) -> &ProjectPath {
        &self.change.path
    }

    fn tests_with(&self, marks: &Marks, titles: &[&str]) -> Vec<usize> {
        let tests = &marks.subject.record.tests;
        let has = |index: usize, title| text::count_phrase(tests[index].id.as_bytes(), title) > 0;
        let own = marks.homes.get(self.path()).into_iter().flatten().copied();
        own.filter(|&index| titles.iter().all(|it| has(index, it)))
            .collect()
    }

    fn mark_edited(&self, marks: &mut Marks, edit: &Edit) {
        if !is_of_whole_tests(edit) {
            let innermost = edit.holders().rev().find_map(|it| it.title.as_deref());
            return innermost
                .into_iter()
                .for_each(|it| self.mark_titled(marks, it));
        }
        for title in edit.old.iter().filter_map(|node| node.title.as_deref()) {
            self.mark_titled(marks, title);
        }
        // A new test may take the place of one with its title.
        for title in edit.new.iter().filter_map(|node| node.title.as_deref()) {
            for index in self.tests_with(marks, &[title]) {
                marks.test(index, &Reason::new(Rank::Edited, "was edited"));
            }
        }
    }

    fn mark_titled(&self, marks: &mut Marks, title: &str) {
        let subject = marks.subject;
        let input = subject.record.input(self.path());
        let recorded = input.and_then(|it| subject.texts.get(&it.hash));
        // Another test may call it, or inherit from it.
        let is_used = recorded.is_none_or(|text| text::count_phrase(text, title) > 1);
        let tests = self.tests_with(marks, &[title]);
        if is_used || tests.is_empty() {
            let text = format!("may use `{title}`, which changed in {}", self.path());
            marks.tests_of(self.path(), &Reason::new(Rank::Mentions, text));
        }
        for index in tests {
            marks.test(index, &Reason::new(Rank::Edited, "was edited"));
        }
    }

    fn mark_whole(&self, marks: &mut Marks) {
        let path = self.path();
        let is_gone = self.change.kind == ChangeKind::Removed && !self.change.is_backwards;
        let rank = if is_gone { Rank::Gone } else { Rank::Edited };
        marks.tests_of(path, &Reason::new(rank, format!("{path} changed")));
        if self.code.shares_names_in_folder {
            let reason = Reason::new(Rank::Shares, format!("{path} changed in its package"));
            let homes: Vec<_> = marks.homes.keys().copied().collect();
            for home in homes.into_iter().filter(|it| it.folder() == path.folder()) {
                marks.tests_of(home, &reason);
            }
        }
    }

    fn mark_importers(&self, marks: &mut Marks) {
        let record = marks.subject.record;
        let path = self.path();
        let reason = Reason::new(Rank::Mentions, format!("may import {path}, which changed"));
        for (index, test) in record.tests.iter().enumerate() {
            let runtime = &record.groups[test.group as usize].runtime;
            if test.home.is_none() && runtime == self.code.language {
                marks.test(index, &reason);
            }
        }
        if !self.code.shares_names_in_folder {
            let mut mention = Mention::import_of(path, self.code.language, reason);
            let trees = self.code.trees.as_ref();
            mention.except = trees.map(|(old, _)| (path.clone(), old.span));
            marks.mention(mention);
        }
    }

    /// A runner that is asked for a test which no longer exists may refuse to run any.
    fn mark_gone(&self, marks: &mut Marks, old: &[Vec<&str>], new: &[Vec<&str>]) {
        let remaining: HashSet<&Vec<&str>> = new.iter().collect();
        for titles in old.iter().filter(|it| !remaining.contains(it)) {
            let tests = self.tests_with(marks, titles).into_iter();
            let record = marks.subject.record;
            let is_gone = |&index: &usize| {
                let id = &record.tests[index].id;
                is_id_of(id, titles) && !new.iter().any(|other| is_id_of(id, other))
            };
            for index in tests.filter(is_gone) {
                marks.test(index, &Reason::new(Rank::Gone, "is no longer declared"));
            }
        }
    }
}

/// Whether the id is that of the test with these titles, or of one of its cases or subtests.
fn is_id_of(id: &str, titles: &[&str]) -> bool {
    let ends_well = |last: &&str| {
        let mut rests = id
            .match_indices(last)
            .map(|(start, _)| &id[start + last.len()..]);
        rests.any(|rest| rest.is_empty() || rest.starts_with(['[', '/']))
    };
    titles.last().is_some_and(ends_well)
        && titles
            .iter()
            .all(|it| text::count_phrase(id.as_bytes(), it) > 0)
}
