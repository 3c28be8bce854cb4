//! Marks the code that has a certain word in it, for changes that no probe can trace.

use std::collections::{BTreeMap, HashSet};

use aho_corasick::AhoCorasick;
use covlens_model::{FileRecord, Position, Probe, ProjectPath, Span};
use rayon::prelude::*;

use super::marks::Marks;
use super::text::{self, Lines};
use super::{Rank, Reason};

const IMPORT_WORDS: [&[u8]; 4] = [b"import", b"require", b"from", b"import_module"];
/// Such a file goes by its folder's name.
const FOLDER_MODULES: [&str; 2] = ["__init__", "index"];

pub struct Mention {
    pub word: String,
    /// `None` looks in files of every language.
    pub language: Option<&'static str>,
    pub places: Places,
    pub except: Option<(ProjectPath, Span)>,
    pub reason: Reason,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Places {
    Anywhere,
    /// In sources, that is. A file of tests counts as a whole.
    InFunctions,
    Imports,
}

impl Mention {
    pub fn import_of(path: &ProjectPath, language: &'static str, reason: Reason) -> Self {
        let name = path.file_name();
        let mut word = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        if FOLDER_MODULES.contains(&word) && !path.folder().is_empty() {
            word = path.folder().rsplit('/').next().unwrap_or(word);
        }
        Self {
            word: word.to_owned(),
            language: Some(language),
            places: Places::Imports,
            except: None,
            reason,
        }
    }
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
            let language = (subject.language_of)(path);
            let places = search.within(path, language, subject.texts.get(&hash)?);
            Some((path, language, places))
        })
        .collect();

    for (path, language, places) in found {
        match record.file_index(path) {
            Some(index) => mark_in_source(marks, index, &places),
            None => {
                if let Some((_, mention)) = places.first() {
                    mark_in_test_code(marks, path, language, mention);
                }
            }
        }
    }
}

struct Search<'m> {
    finder: AhoCorasick,
    /// For each word of the finder.
    mentions: Vec<Vec<&'m Mention>>,
}

impl<'m> Search<'m> {
    fn within(
        &self,
        path: &ProjectPath,
        language: Option<&str>,
        text: &[u8],
    ) -> Vec<(Position, &'m Mention)> {
        let mut lines = None;
        let mut places = Vec::new();
        let matches = self.finder.find_overlapping_iter(text);
        for found in matches.filter(|it| text::stands_alone(text, it.start(), it.end())) {
            let lines = lines.get_or_insert_with(|| Lines::new(text));
            let position = lines.position(found.start());
            let is_import = || {
                let mut words = text::words(lines.between(position.line, position.line));
                words.any(|word| IMPORT_WORDS.contains(&word))
            };
            let applies = |mention: &&&Mention| {
                let mut except = mention.except.iter();
                mention.language.is_none_or(|it| Some(it) == language)
                    && !except.any(|(file, span)| file == path && span.contains(position))
                    && (mention.places != Places::Imports || is_import())
            };
            // One that looks everywhere makes the others needless.
            let applying = self.mentions[found.pattern()].iter().filter(applies);
            let widest = applying.min_by_key(|it| it.places == Places::InFunctions);
            places.extend(widest.map(|mention| (position, *mention)));
        }
        places
    }
}

fn mark_in_source(marks: &mut Marks, index: usize, places: &[(Position, &Mention)]) {
    let file = &marks.subject.record.files[index];
    let mut lines_done = HashSet::new();
    for (position, mention) in places {
        match probe_at(file, *position) {
            Some(probe) => marks.slot(file.first_slot + probe, &mention.reason),
            None if mention.places == Places::InFunctions => {}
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

/// A probe that fires when the code at this place runs. `None` outside of functions.
fn probe_at(file: &FileRecord, position: Position) -> Option<Probe> {
    let function = file.outline.function_at(position)?;
    match file.outline.statement_at(position) {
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
    path: &ProjectPath,
    language: Option<&'static str>,
    mention: &Mention,
) {
    if marks.homes.contains_key(path) {
        marks.tests_of(path, &mention.reason);
        if let Some(language) = language {
            marks.importers_of(path, language, &mention.reason);
        }
    } else if let Some(language) = language {
        marks.language(language, format!("{path} {}", mention.reason.text));
    }
}
