//! The lines, functions and turns of the code under suspicion.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use covlens_model::{FileRecord, FunctionForm, Hits, Record, Test};

use super::spectrum::Spectrum;

/// A line on which statements start, or a function.
#[derive(Clone, Debug, Default)]
pub struct Place {
    /// An index of the record's files.
    pub file: usize,
    pub line: u32,
    pub end_line: u32,
    /// An index of the outline's functions.
    pub function: Option<u32>,
    pub slots: Vec<u32>,
    pub decides: bool,
    /// The function with a block whose first line it is.
    pub defines: Option<u32>,
}

impl Place {
    pub fn is_in(&self, hits: &Hits) -> bool {
        self.slots.iter().any(|&slot| hits.contains(slot))
    }
}

/// One way out of a decision, or an operand that is not always evaluated.
pub struct Turn<'a> {
    /// An index of the lines.
    pub line: usize,
    pub slot: u32,
    /// `None` for an operand.
    pub label: Option<&'a str>,
}

/// Lines and functions are sorted by file and line.
pub struct Places<'a> {
    pub lines: Vec<Place>,
    pub functions: Vec<Place>,
    pub turns: Vec<Turn<'a>>,
    /// By file, and index in its outline.
    function_indexes: HashMap<(usize, u32), usize>,
    spectrum: Spectrum,
}

/// How many of some tests reach each place.
pub struct Tally {
    pub lines: Vec<u32>,
    pub functions: Vec<u32>,
    pub turns: Vec<u32>,
}

impl<'a> Places<'a> {
    /// Those of `files` that have a slot among `hits`.
    pub fn among(record: &'a Record, files: &[usize], hits: &Hits) -> Self {
        let (mut lines, mut functions, mut turns) = (Vec::new(), Vec::new(), Vec::new());
        for &index in files {
            let file = &record.files[index];
            let first = lines.len();
            let is_hit = |place: &Place| place.is_in(hits);
            // Where only functions are known, each is one long line.
            match file.outline.has_only_functions() {
                true => lines.extend(functions_of(index, file).filter(is_hit)),
                false => lines.extend(lines_of(index, file).filter(is_hit)),
            }
            functions.extend(functions_of(index, file).filter(is_hit));
            for (number, slot, label) in turns_of(file).filter(|it| hits.contains(it.1)) {
                let line = holder(&lines[first..], number).map(|it| first + it);
                turns.extend(line.map(|line| Turn { line, slot, label }));
            }
        }
        let of_places = lines.iter().chain(&functions).map(|it| &it.slots[..]);
        let of_turns = turns.iter().map(|it| std::slice::from_ref(&it.slot));
        let numbered = functions.iter().enumerate();
        let keys = numbered.filter_map(|(index, it)| Some(((it.file, it.function?), index)));
        Self {
            function_indexes: keys.collect(),
            spectrum: Spectrum::of(of_places.chain(of_turns)),
            lines,
            functions,
            turns,
        }
    }

    pub fn tally(&self, tests: &[&Test]) -> Tally {
        let mut lines = self.spectrum.count(tests);
        let mut functions = lines.split_off(self.lines.len());
        let turns = functions.split_off(self.functions.len());
        Tally {
            lines,
            functions,
            turns,
        }
    }

    /// All that tell of any place.
    pub fn slots(&self) -> &Hits {
        self.spectrum.slots()
    }

    /// An index of the functions.
    pub fn function_around(&self, line: usize) -> Option<usize> {
        let place = &self.lines[line];
        let key = (place.file, place.function?);
        self.function_indexes.get(&key).copied()
    }

    /// An index of the functions, if the failing tests reach the one that starts on this line.
    pub fn function_defined_by(&self, line: usize) -> Option<usize> {
        let place = &self.lines[line];
        let key = (place.file, place.defines?);
        self.function_indexes.get(&key).copied()
    }

    /// `None` if the hits are of several functions, or of none.
    pub fn only_function_in(&self, hits: &Hits) -> Option<usize> {
        let elements = self.spectrum.elements_in(hits);
        let indexes = elements.filter_map(|it| it.checked_sub(self.lines.len()));
        let mut functions = indexes.filter(|&it| it < self.functions.len());
        let first = functions.next()?;
        functions.all(|it| it == first).then_some(first)
    }

    pub fn lines_in(&self, file: usize) -> Range<usize> {
        let before = |file| self.lines.partition_point(|it| it.file < file);
        before(file)..before(file + 1)
    }

    /// The innermost of the lines whose statements run over this one.
    pub fn line_at(&self, file: usize, number: u32) -> Option<usize> {
        let range = self.lines_in(file);
        Some(range.start + holder(&self.lines[range], number)?)
    }
}

fn holder(lines: &[Place], number: u32) -> Option<usize> {
    let begun = lines.partition_point(|it| it.line <= number);
    lines[..begun].iter().rposition(|it| it.end_line >= number)
}

/// The same tests reach each as `reach` finds.
fn lines_of(index: usize, file: &FileRecord) -> impl Iterator<Item = Place> {
    let outline = &*file.outline;
    let mut lines: BTreeMap<u32, Place> = BTreeMap::new();
    for statement in &outline.statements {
        let place = lines.entry(statement.line).or_insert_with(|| Place {
            file: index,
            line: statement.line,
            ..Place::default()
        });
        place.end_line = place.end_line.max(statement.span.end.line);
        place.function = place.function.or(statement.function);
        place.slots.push(file.first_slot + statement.probe);
    }
    let line_of = |statement: Option<u32>| Some(outline.statements[statement? as usize].line);
    for decision in &outline.decisions {
        if let Some(place) = line_of(decision.statement).and_then(|it| lines.get_mut(&it)) {
            place.decides = true;
            let probes = decision.arms.iter().map(|arm| arm.probe);
            place.slots.extend(probes.map(|it| file.first_slot + it));
        }
    }
    for (number, function) in (0..).zip(&outline.functions) {
        if let Some(place) = line_of(function.statement).and_then(|it| lines.get_mut(&it)) {
            let fills_it = (function.line, function.span.end.line) == (place.line, place.end_line);
            if function.form == FunctionForm::Expression && fills_it {
                place.function = place.function.or(Some(number));
            }
            match function.form {
                FunctionForm::Expression => place.slots.push(file.first_slot + function.probe),
                FunctionForm::Block => place.defines = place.defines.or(Some(number)),
            }
        }
    }
    lines.into_values()
}

/// A test that resumes a generator reaches its statements, and not its start.
fn functions_of(index: usize, file: &FileRecord) -> impl Iterator<Item = Place> {
    let numbered = (0..).zip(&file.outline.functions);
    let mut functions = Vec::from_iter(numbered.map(|(number, function)| Place {
        file: index,
        line: function.line,
        end_line: function.span.end.line,
        function: Some(number),
        slots: vec![file.first_slot + function.probe],
        ..Place::default()
    }));
    for statement in &file.outline.statements {
        if let Some(owner) = statement.function {
            let slot = file.first_slot + statement.probe;
            functions[owner as usize].slots.push(slot);
        }
    }
    functions.sort_by_key(|it| it.line);
    functions.into_iter()
}

/// The line, slot and label of each.
fn turns_of(file: &FileRecord) -> impl Iterator<Item = (u32, u32, Option<&str>)> {
    let arms = file.outline.decisions.iter().flat_map(|decision| {
        let arms = decision.arms.iter();
        arms.map(|arm| (decision.span.start.line, arm.probe, Some(&*arm.label)))
    });
    let operands = (file.outline.conditions.iter()).map(|it| (it.span.start.line, it.probe, None));
    (arms.chain(operands)).map(|(line, probe, label)| (line, file.first_slot + probe, label))
}
