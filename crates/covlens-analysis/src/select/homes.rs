//! Finds the recorded tests behind a place in a file of tests.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use covlens_model::{Block, Node, ProjectPath};

use super::text::{self, Lines};
use super::{Subject, imports};

/// The files that declare the record's tests.
pub struct Homes<'a> {
    subject: &'a Subject<'a>,
    tests: HashMap<&'a ProjectPath, Vec<usize>>,
    by_folder: HashMap<&'a str, Vec<&'a ProjectPath>>,
    imported_words: OnceCell<HashSet<&'a [u8]>>,
}

/// The tests that a declaration stands for.
pub struct Declaration {
    pub tests: Vec<usize>,
    /// Other tests may call it or inherit from it, or its own could not be told.
    pub may_concern_others: bool,
}

impl<'a> Homes<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Self {
        let mut tests: HashMap<_, Vec<_>> = HashMap::new();
        for (index, test) in subject.record.tests.iter().enumerate() {
            if let Some(home) = &test.home {
                tests.entry(home).or_default().push(index);
            }
        }
        let mut by_folder: HashMap<_, Vec<_>> = HashMap::new();
        let inputs = subject.record.inputs.iter().flatten();
        for input in inputs.filter(|it| (subject.is_test_of_package)(&it.path)) {
            by_folder
                .entry(input.path.folder())
                .or_default()
                .push(&input.path);
        }
        Self {
            subject,
            tests,
            by_folder,
            imported_words: OnceCell::new(),
        }
    }

    pub fn has(&self, path: &ProjectPath) -> bool {
        self.tests.contains_key(path)
    }

    pub fn any(&self, condition: impl Fn(&ProjectPath) -> bool) -> bool {
        self.tests.keys().any(|home| condition(home))
    }

    /// Whether all tests that its code can serve without an import are known.
    pub fn has_near(&self, path: &ProjectPath) -> bool {
        self.has(path) || (self.subject.is_test_of_package)(path)
    }

    /// A file with tests that the recorded commands do not run, and that none of theirs imports.
    pub fn is_left_out(&self, path: &ProjectPath, tree: &Block) -> bool {
        let imported_words = self.imported_words.get_or_init(|| {
            let texts = self
                .tests
                .keys()
                .filter_map(|it| self.subject.text_of_input(it));
            let lines = texts.flat_map(|text| text.split(|&byte| byte == b'\n'));
            lines
                .filter(|line| imports::is_import(line))
                .flat_map(text::words)
                .collect()
        });
        let mut name = text::words(imports::module_name(path).as_bytes());
        !self.has_near(path)
            && tree.nodes.iter().any(|node| node.title.is_some())
            && !name.all(|word| imported_words.contains(word))
    }

    pub fn tests_of(&self, path: &ProjectPath) -> &[usize] {
        self.tests.get(path).map_or(&[], Vec::as_slice)
    }

    /// The tests that see this file's names without an import.
    pub fn tests_near(&self, path: &ProjectPath) -> Vec<usize> {
        let files = self.companions(path).chain([path]);
        files.flat_map(|it| self.tests_of(it)).copied().collect()
    }

    fn companions<'s>(&'s self, path: &'s ProjectPath) -> impl Iterator<Item = &'s ProjectPath> {
        let beside = self.by_folder.get(path.folder());
        let beside = beside.filter(|_| (self.subject.is_test_of_package)(path));
        beside
            .into_iter()
            .flatten()
            .copied()
            .filter(move |&it| it != path)
    }

    /// Those near `path` whose ids have all these titles.
    pub fn titled(&self, path: &ProjectPath, titles: &[&str]) -> Vec<usize> {
        let mut tests = self.tests_near(path);
        tests.retain(|&index| {
            let id = self.subject.record.tests[index].id.as_bytes();
            titles.iter().all(|title| text::has_phrase(id, title))
        });
        tests
    }

    /// `way` has the nodes with titles that lead to it in `tree`, the recorded version of the file.
    pub fn declared_by(&self, path: &ProjectPath, tree: &Block, way: &[&Node]) -> Declaration {
        let is_used: Vec<bool> = way.iter().map(|it| self.is_used(path, tree, it)).collect();
        let mut titles: Vec<&str> = way.iter().filter_map(|it| it.title.as_deref()).collect();
        // A class that inherits a test gives it an id with its own name.
        if is_used.contains(&true) {
            titles.drain(..titles.len() - 1);
        }
        let tests = self.titled(path, &titles);
        Declaration {
            may_concern_others: tests.is_empty() || is_used.last() == Some(&true),
            tests,
        }
    }

    /// Whether code outside the declarations with this node's title names it.
    fn is_used(&self, path: &ProjectPath, tree: &Block, node: &Node) -> bool {
        let (Some(title), Some(own_text)) = (&node.title, self.subject.text_of_home(path)) else {
            return true;
        };
        let lines = Lines::new(own_text);
        let declaration = lines.of(node.span);
        let is_quoted = |start| matches!(declaration[..start].last(), Some(b'"' | b'\'' | b'`'));
        if text::phrases(declaration, title)
            .next()
            .is_none_or(is_quoted)
        {
            return false;
        }
        let is_declaration =
            |position| tree.nodes_around(position).any(|it| it.title == node.title);
        let mut companions = self
            .companions(path)
            .filter_map(|it| self.subject.text_of_input(it));
        lines.uses_of(title).any(|it| !is_declaration(it))
            || companions.any(|text| Lines::new(text).uses_of(title).next().is_some())
    }
}
