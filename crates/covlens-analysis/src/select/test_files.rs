//! The tests that an edit to unmeasured code affects: to tests, their helpers, and what is ignored.

use std::collections::HashSet;

use covlens_model::{Block, Node, ProjectPath};

use super::marks::Marks;
use super::{Change, ChangeKind, Code, Declared, Rank, Reason, text};
use crate::compare::{Edit, compare};

/// Returns the tests that the file has gained.
pub fn mark(marks: &mut Marks, change: &Change, code: &Code) -> Vec<Declared> {
    let path = &change.path;
    let edits = (code.trees.as_ref()).map(|(old, new)| compare(old, new).edits);
    if change.kind == ChangeKind::Edited && edits.as_ref().is_some_and(Vec::is_empty) {
        return Vec::new();
    }
    let (mut old_titles, new_titles) = match &code.trees {
        Some((old, new)) => (titles_in(old), titles_in(new)),
        None => Default::default(),
    };
    let looks_like_home =
        change.kind == ChangeKind::Added || !(old_titles.is_empty() && new_titles.is_empty());
    if !(marks.homes.has_near(path) || (code.declares_tests && looks_like_home)) {
        marks.language(
            code.language,
            format!("{path} changed, and any test may use it"),
        );
        return Vec::new();
    }

    let file = TestFile { change, code };
    if edits.iter().flatten().any(is_for_all_tests) {
        let text = format!("runs in a process with {path}, whose top level changed");
        marks.shared_processes(code.language, &Reason::new(Rank::Shares, text));
    }
    match &edits {
        Some(edits)
            if change.kind == ChangeKind::Edited && edits.iter().all(stays_within_tests) =>
        {
            edits.iter().for_each(|it| file.mark_edited(marks, it));
            file.mark_gone(marks, &old_titles, &new_titles);
        }
        _ => {
            file.mark_whole(marks);
            // What kept its tests from running, such as a build tag, may be gone.
            if !marks.homes.has(path) {
                old_titles.clear();
            }
        }
    }
    file.mark_importers(marks);
    file.gained(&old_titles, &new_titles)
}

pub fn concerns_only_own_tests(edit: &Edit) -> bool {
    stays_within_tests(edit) && !is_for_all_tests(edit)
}

/// For edits to the tests that stand in a source.
pub fn mark_in_source(marks: &mut Marks, change: &Change, code: &Code, edits: &[Edit]) {
    let Some((old, new)) = code.trees.as_ref().filter(|_| !edits.is_empty()) else {
        return;
    };
    let file = TestFile { change, code };
    edits.iter().for_each(|it| file.mark_edited(marks, it));
    file.mark_gone(marks, &titles_in(old), &titles_in(new));
    marks.languages_to_start.insert(code.language);
}

/// A runner's settings may make it take tests from a file that has no such name.
pub fn gained_by_source(marks: &Marks, change: &Change, code: &Code) -> Vec<Declared> {
    let (path, record) = (&change.path, marks.subject.record);
    let first_word = |it: &ProjectPath| {
        it.file_name()
            .split(['_', '.', '-'])
            .next()
            .map(str::to_owned)
    };
    let is_like_a_home = || {
        path.file_name().starts_with("test")
            || marks.homes.any(|home| {
                record.file(home).is_some()
                    && (home.folder() == path.folder() || first_word(home) == first_word(path))
            })
    };
    let Some((old, new)) = &code.trees else {
        return Vec::new();
    };
    let mut gained = TestFile { change, code }.gained(&titles_in(old), &titles_in(new));
    gained.retain(|it| !it.titles.is_empty() && (code.sets_tests_apart || is_like_a_home()));
    gained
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

fn is_for_all_tests(edit: &Edit) -> bool {
    let changed = [edit.old, edit.new].map(Node::with_descendants).concat();
    edit.holders()
        .chain(changed)
        .any(|node| node.is_for_all_tests)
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

    fn gained(&self, old: &[Vec<&str>], new: &[Vec<&str>]) -> Vec<Declared> {
        if self.change.is_backwards {
            return Vec::new();
        }
        let known: HashSet<&Vec<&str>> = old.iter().collect();
        let mut gained: Vec<_> = new
            .iter()
            .filter(|it| !known.contains(it))
            .cloned()
            .collect();
        // Where tests are made at run time, a file may have some although none is in sight.
        let shows_all = self.code.shares_names_in_folder && self.code.trees.is_some();
        if self.change.kind == ChangeKind::Added && gained.is_empty() && !shows_all {
            gained.push(Vec::new());
        }
        let declared = gained.into_iter().map(|titles| Declared {
            path: self.path().clone(),
            language: self.code.language,
            titles: titles.into_iter().map(str::to_owned).collect(),
        });
        declared.collect()
    }

    fn mark_edited(&self, marks: &mut Marks, edit: &Edit) {
        let (path, tree) = (self.path(), edit.way[0].block);
        let reason = Reason::new(Rank::Edited, "was edited");
        let holders: Vec<&Node> = edit.holders().filter(|it| it.title.is_some()).collect();
        if !is_of_whole_tests(edit) {
            return marks.declared_by(path, tree, &holders, &reason);
        }
        for node in edit.old {
            marks.declared_by(path, tree, &[&holders[..], &[node]].concat(), &reason);
        }
        // A new test may take the place of one with its title.
        for title in edit.new.iter().filter_map(|node| node.title.as_deref()) {
            marks.tests(marks.homes.titled(path, &[title]), &reason);
        }
        // Subtests run only when their parent does.
        if let Some(title) = holders.last().and_then(|it| it.title.as_deref()) {
            let mut parents = marks.homes.titled(path, &[title]);
            parents.retain(|&index| marks.subject.record.tests[index].id.ends_with(title));
            marks.tests(parents, &reason);
        }
    }

    fn mark_whole(&self, marks: &mut Marks) {
        let path = self.path();
        let is_gone = self.change.kind == ChangeKind::Removed && !self.change.is_backwards;
        let rank = if is_gone { Rank::Gone } else { Rank::Edited };
        marks.tests_of(path, &Reason::new(rank, format!("{path} changed")));
        let reason = Reason::new(Rank::Shares, format!("{path} changed in its package"));
        marks.tests_near(path, &reason);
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
        marks.importers_of(path, self.code.language, &reason);
    }

    /// A runner that is asked for a test which no longer exists may refuse to run any.
    fn mark_gone(&self, marks: &mut Marks, old: &[Vec<&str>], new: &[Vec<&str>]) {
        if self.change.is_backwards {
            return;
        }
        let remaining: HashSet<&Vec<&str>> = new.iter().collect();
        for titles in old.iter().filter(|it| !remaining.contains(it)) {
            let mut tests = marks.homes.tests_of(self.path()).to_vec();
            tests.retain(|&index| {
                let id = &marks.subject.record.tests[index].id;
                is_id_of(id, titles) && !new.iter().any(|other| is_id_of(id, other))
            });
            marks.tests(tests, &Reason::new(Rank::Gone, "is no longer declared"));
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
        && titles.iter().all(|it| text::has_phrase(id.as_bytes(), it))
}
