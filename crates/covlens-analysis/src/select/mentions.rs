//! Marks the code that has a certain word in it, for changes that no probe can trace.

use std::collections::{BTreeMap, HashSet};

use aho_corasick::AhoCorasick;
use covlens_model::{Block, FileRecord, Position, Probe, ProjectPath, Span};
use rayon::prelude::*;

use super::imports;
use super::marks::Marks;
use super::text::{self, Lines};
use super::{Rank, Reason};

pub struct Mention {
    pub word: String,
    /// `None` looks in files of every language.
    pub language: Option<&'static str>,
    pub places: Places,
    pub except: Option<(ProjectPath, Span)>,
    pub reason: Reason,
}

#[derive(PartialEq)]
pub enum Places {
    Anywhere,
    /// Wherever it is used, in a file of tests.
    InFunctions,
    Imports,
    /// Those that may mean this file of tests, whose name is often that of a source too.
    ImportsOfTests(ProjectPath),
}

impl Mention {
    pub fn import_of(path: &ProjectPath, language: &'static str, reason: Reason) -> Self {
        Self {
            word: imports::module_name(path).to_owned(),
            language: Some(language),
            places: Places::Imports,
            except: None,
            reason,
        }
    }

    fn applies_in(&self, file: &Searched, position: Position, line: &[u8]) -> bool {
        let is_in_place = match &self.places {
            Places::Anywhere | Places::InFunctions => true,
            Places::Imports => imports::may_load(line),
            Places::ImportsOfTests(home) => {
                let may_find_it = !file.is_source
                    || file.path.folder() == home.folder()
                    || text::has_phrase(line, imports::folder_name(home));
                file.path != home && may_find_it && imports::is_import(line)
            }
        };
        let mut except = self.except.iter();
        is_in_place
            && self.language.is_none_or(|it| Some(it) == file.language)
            && !except.any(|(path, span)| path == file.path && span.contains(position))
    }
}

struct Searched<'a> {
    path: &'a ProjectPath,
    language: Option<&'static str>,
    is_source: bool,
    text: &'a [u8],
}

pub fn mark(marks: &mut Marks, mentions: &[Mention]) {
    let mut by_word: BTreeMap<&str, Vec<&Mention>> = BTreeMap::new();
    for mention in mentions.iter().filter(|it| !it.word.is_empty()) {
        by_word.entry(&mention.word).or_default().push(mention);
    }
    if by_word.is_empty() {
        return;
    }
    let Ok(finder) = AhoCorasick::new(by_word.keys()) else {
        return marks.everything(&Reason::new(Rank::Unknown, "too many names have changed"));
    };
    let search = Search {
        finder,
        mentions: by_word.into_values().collect(),
    };

    let subject = marks.subject;
    let record = subject.record;
    let sources = record
        .files
        .iter()
        .filter_map(|it| Some((&it.path, it.source?)));
    let inputs = record.inputs.iter().flatten().filter(|it| it.has_text);
    let files: Vec<_> = sources
        .chain(inputs.map(|it| (&it.path, it.hash)))
        .collect();
    let found: Vec<_> = (files.into_par_iter())
        .filter_map(|(path, hash)| {
            let file = Searched {
                path,
                language: (subject.language_of)(path),
                is_source: record.file(path).is_some(),
                text: subject.texts.get(&hash)?,
            };
            let places = Some(search.within(&file)).filter(|it| !it.is_empty())?;
            let tree = (!file.is_source).then(|| (subject.tree_of)(path, file.text));
            Some((file, places, tree.flatten()))
        })
        .collect();

    for (file, places, tree) in found {
        match record.file_index(file.path) {
            Some(index) => mark_in_source(marks, index, file.text, &places),
            None => mark_in_test_code(marks, &file, tree.as_ref(), &places),
        }
    }
}

struct Search<'m> {
    finder: AhoCorasick,
    /// For each word of the finder.
    mentions: Vec<Vec<&'m Mention>>,
}

impl<'m> Search<'m> {
    fn within(&self, file: &Searched) -> Vec<(Position, &'m Mention)> {
        let text = file.text;
        let mut lines = None;
        let mut places = Vec::new();
        let matches = self.finder.find_overlapping_iter(text);
        for found in matches.filter(|it| text::stands_alone(text, it.start(), it.end())) {
            let lines = lines.get_or_insert_with(|| Lines::new(text));
            let position = lines.position(found.start());
            if lines.is_comment(position.line) {
                continue;
            }
            let line = lines.between(position.line, position.line);
            let applies = |mention: &&&Mention| mention.applies_in(file, position, line);
            let applying = self.mentions[found.pattern()].iter().filter(applies);
            let mut kinds = HashSet::new();
            let distinct = applying
                .filter(|it| kinds.insert((it.places == Places::InFunctions, it.reason.exemption)));
            places.extend(distinct.map(|mention| (position, *mention)));
        }
        places
    }
}

fn mark_in_source(marks: &mut Marks, index: usize, text: &[u8], places: &[(Position, &Mention)]) {
    let file = &marks.subject.record.files[index];
    let mut lines_done = HashSet::new();
    let mut lines = None;
    for (position, mention) in places {
        match probe_at(file, *position) {
            Some(probe) => marks.slot(file.first_slot + probe, &mention.reason),
            None if mention.places == Places::InFunctions => {
                let lines = lines.get_or_insert_with(|| Lines::new(text));
                let statement = file.outline.places().statement_at(*position);
                let holders = statement.map(|it| names_assigned(lines.of(it.span)));
                for holder in holders.into_iter().flatten() {
                    marks.follow(holder, mention);
                }
            }
            None if !lines_done.insert(position.line) => {}
            None => {
                let text = format!("loads {}, which {}", file.path, mention.reason.text);
                let language = (marks.subject.language_of)(&file.path);
                match language.filter(|_| file.slots().is_empty()) {
                    Some(language) => marks.language(language, format!("perhaps {text}")),
                    None => marks.loaded(index, &Reason::new(Rank::Shares, text)),
                }
            }
        }
    }
}

/// The `handlers` of `const handlers = { save }`, through which other code gets at `save`.
fn names_assigned(statement: &[u8]) -> impl Iterator<Item = &[u8]> {
    let first_line = statement
        .split(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    let end = memchr::memchr(b'=', first_line).filter(|_| !imports::is_import(first_line));
    let target = first_line[..end.unwrap_or(0)]
        .split(|byte| b":[(".contains(byte))
        .next();
    text::words(target.unwrap_or_default()).last().into_iter()
}

/// A probe that fires when the code at this place runs. `None` outside of functions.
fn probe_at(file: &FileRecord, position: Position) -> Option<Probe> {
    let function = file.outline.places().function_at(position)?;
    match file.outline.places().statement_at(position) {
        Some(statement) if statement.span.start > function.span.start => Some(statement.probe),
        // Its decorators and defaults run where it is defined.
        Some(statement) if statement.span.start == function.span.start => {
            statement.function.map(|_| statement.probe)
        }
        _ => Some(function.probe),
    }
}

/// Test code has no probes. A helper may serve any test.
fn mark_in_test_code(
    marks: &mut Marks,
    file: &Searched,
    tree: Option<&Block>,
    places: &[(Position, &Mention)],
) {
    let (path, first) = (file.path, &places[0].1.reason);
    let first_reason = &Reason::new(first.rank, first.text.clone());
    if tree.is_some_and(|it| marks.homes.is_left_out(path, it)) {
        return;
    }
    if !marks.homes.has_near(path) {
        if let Some(language) = file.language {
            marks.language(language, format!("{path} {}", first_reason.text));
        }
        return;
    }
    if let Some(language) = file.language {
        marks.importers_of(path, language, first_reason);
    }
    let Some(tree) = tree else {
        return marks.tests_near(path, first_reason);
    };
    let lines = Lines::new(file.text);
    let mut tests_done = HashSet::new();
    for &(position, mention) in places {
        let way: Vec<_> = tree
            .nodes_around(position)
            .filter(|it| it.title.is_some())
            .collect();
        let test = way.last().map(|it| it.span.start);
        if test.is_none() && is_only_imported(tree, &lines, position, mention) {
            continue;
        }
        match test {
            _ if !tests_done.insert((test, mention.reason.exemption)) => {}
            Some(_) => marks.declared_by(path, tree, &way, &mention.reason),
            None => marks.tests_near(path, &mention.reason),
        }
    }
}

/// Whether the word is imported here under its own name, so that each use of it will show.
fn is_only_imported(tree: &Block, lines: &Lines, position: Position, mention: &Mention) -> bool {
    let line = lines.between(position.line, position.line);
    let (before, rest) = line.split_at(position.column as usize);
    let after = rest[mention.word.len().min(rest.len())..].trim_ascii_start();
    let is_renamed = before.ends_with(b".") || after.starts_with(b":") || after.starts_with(b"as ");
    let statement = tree.nodes_around(position).next();
    mention.places == Places::InFunctions
        && !is_renamed
        && statement.is_some_and(|it| it.blocks.is_empty() && imports::is_import(lines.of(it.span)))
}
