//! The functions from which edited code may be called, going by the names in their text.

use std::collections::{HashMap, HashSet};

use covlens_model::{FileRecord, Function, Hits, Position, ProjectPath, Span};
use rayon::prelude::*;

use super::text::{self, Lines};
use super::{Subject, imports};

#[derive(Default)]
pub struct Callers<'a> {
    names: HashSet<&'a [u8]>,
    starts: HashMap<&'a ProjectPath, Vec<Position>>,
    /// The files in which one of them is a constructor, which a class may call as `cls`.
    with_constructors: HashSet<&'a ProjectPath>,
}

/// A function that ran.
struct Candidate<'a> {
    file: &'a FileRecord,
    function: &'a Function,
    words: HashSet<&'a [u8]>,
    is_edited: bool,
}

impl<'a> Callers<'a> {
    /// Looks only at the functions in `reached`. What has one of `names` counts as edited too.
    pub fn new(subject: &Subject<'a>, reached: &Hits, edited: &Hits, names: &[&'a String]) -> Self {
        let files = subject.record.files.par_iter();
        let candidates: Vec<Candidate> = files
            .filter(|file| reached.range_cardinality(file.slots()) > 0)
            .flat_map_iter(|file| candidates(subject, file, reached, edited))
            .collect();
        let all_names = candidates.iter().flat_map(Candidate::names);
        let mut waiting_names: Vec<&[u8]> = names.iter().map(|it| it.as_bytes()).collect();
        let mut aliases = aliases(subject, reached);
        let all_names = all_names.chain(aliases.values().flatten().copied());
        let mut by_word: HashMap<&[u8], Vec<usize>> = (all_names.chain(waiting_names.clone()))
            .map(|name| (name, Vec::new()))
            .collect();
        for (index, candidate) in candidates.iter().enumerate() {
            for word in &candidate.words {
                by_word
                    .get_mut(word)
                    .into_iter()
                    .for_each(|it| it.push(index));
            }
        }

        let mut callers = Self::default();
        let mut waiting: Vec<usize> = (0..candidates.len()).collect();
        waiting.retain(|&index| candidates[index].is_edited);
        let mut seen = HashSet::new();
        while !(waiting.is_empty() && waiting_names.is_empty()) {
            for index in waiting.drain(..).filter(|&index| seen.insert(index)) {
                let Candidate { file, function, .. } = candidates[index];
                let starts = callers.starts.entry(&file.path).or_default();
                starts.push(function.span.start);
                if function.name.ends_with("__init__") || function.name.ends_with("__new__") {
                    callers.with_constructors.insert(&file.path);
                }
                waiting_names.extend(candidates[index].names());
                // What a module exports as a whole goes by any name.
                let module = imports::module_name(&file.path).as_bytes();
                waiting_names.extend(aliases.remove(module).into_iter().flatten());
            }
            while let Some(name) = waiting_names.pop() {
                waiting_names.extend(aliases.remove(name).into_iter().flatten());
                callers.names.insert(name);
                waiting.extend(by_word.remove(name).into_iter().flatten());
            }
        }
        callers
    }

    pub fn has_name(&self, word: &[u8]) -> bool {
        self.names.contains(word)
    }

    /// Whether the code in `span` is one of them, holds one or names one.
    pub fn include(&self, path: &ProjectPath, text: &[u8], span: Span) -> bool {
        let mut starts = self.starts.get(path).into_iter().flatten();
        let has_constructor = self.with_constructors.contains(path);
        starts.any(|&start| span.contains(start))
            || Lines::new(text)
                .code_words(span)
                .any(|word| self.has_name(word) || (has_constructor && word == b"cls"))
    }
}

/// For each name, those that imports give it in code that may have run.
fn aliases<'a>(subject: &Subject<'a>, reached: &Hits) -> HashMap<&'a [u8], Vec<&'a [u8]>> {
    let record = subject.record;
    let sources = record.files.iter();
    let sources = sources.filter(|file| reached.range_cardinality(file.slots()) > 0);
    let inputs = record
        .inputs
        .iter()
        .flatten()
        .filter(|it| !it.keepers.is_empty());
    let hashes = sources
        .filter_map(|it| it.source)
        .chain(inputs.map(|it| it.hash));
    let mut aliases: HashMap<_, Vec<_>> = HashMap::new();
    for text in hashes.filter_map(|hash| subject.texts.get(&hash)) {
        for (name, alias) in imports::aliases(text) {
            aliases.entry(name).or_default().push(alias);
        }
    }
    aliases
}

fn candidates<'a>(
    subject: &Subject<'a>,
    file: &'a FileRecord,
    reached: &Hits,
    edited: &Hits,
) -> Vec<Candidate<'a>> {
    let outline = &*file.outline;
    let text = file.source.and_then(|hash| subject.texts.get(&hash));
    let lines = Lines::new(text.map_or(&[], Vec::as_slice));
    let has = |slots: &Hits, probe: u32| slots.contains(file.first_slot + probe);
    let statements = outline.statements.iter();
    let edited_statements = statements.filter(|it| has(edited, it.probe));
    let edited_functions: HashSet<u32> = edited_statements.filter_map(|it| it.function).collect();

    let functions = (0..).zip(&outline.functions);
    let functions = functions.filter(|(_, function)| has(reached, function.probe));
    let candidates = functions.map(|(index, function)| Candidate {
        file,
        function,
        words: lines.code_words(function.span).collect(),
        is_edited: edited_functions.contains(&index) || has(edited, function.probe),
    });
    candidates.collect()
}

impl<'a> Candidate<'a> {
    /// What a caller may call it. One without a name of its own goes by what is around it.
    fn names(&self) -> Vec<&'a [u8]> {
        let mut names = Vec::new();
        for part in self.function.name.rsplit('.') {
            names.push(part.as_bytes());
            let is_implicit = part.starts_with('<') || part.starts_with("__");
            if !is_implicit && !matches!(part, "constructor" | "exports" | "default") {
                return names;
            }
        }
        names.extend(text::words(self.file.path.file_name().as_bytes()).take(1));
        names
    }
}
