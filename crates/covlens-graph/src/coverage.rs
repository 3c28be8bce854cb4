//! What a record says of the graph's functions.

use covlens_analysis::{FileCoverage, function_slots};
use covlens_model::graph::{Function, Graph};
use covlens_model::{FileRecord, Hits, Ratio, Record};

pub struct Coverage<'a> {
    pub graph: &'a Graph,
    pub record: &'a Record,
}

impl<'a> Coverage<'a> {
    /// `None` unless the record has the function's file as it is now.
    pub fn file(&self, function: u32) -> Option<&'a FileRecord> {
        let file = self.graph.file_of(function);
        self.record
            .file(&file.path)
            .filter(|it| file.project.is_none() && it.source == Some(file.source))
    }

    /// Of the statements that start within it.
    pub fn lines(&self, function: u32) -> Option<Ratio> {
        let (file, own) = (
            self.file(function)?,
            &self.graph.functions[function as usize],
        );
        let (outline, coverage) = (&*file.outline, FileCoverage::of(self.record, file));
        if outline_index(file, own).is_none() && !file.outline.is_sketch() {
            return None;
        }
        let lines = own.line..=own.end_line;
        let within = outline
            .statements
            .iter()
            .filter(|it| lines.contains(&it.line));
        // The statement that defines it runs whether or not it is called.
        let within = within.filter(|it| {
            it.line > own.line
                || it
                    .function
                    .is_some_and(|it| outline.functions[it as usize].line == own.line)
        });
        let mut states = Vec::from_iter(within.map(|it| (it.line, !coverage.is_reached(it.probe))));
        states.sort_unstable();
        states.dedup_by_key(|it| it.0);
        Some(Ratio::count(states.iter().map(|it| !it.1)))
    }

    /// The slots that show it to have run. `None` if it is not measured.
    pub fn slots(&self, function: u32) -> Option<Hits> {
        let file = self.file(function)?;
        let index = outline_index(file, &self.graph.functions[function as usize])?;
        Some(match file.outline.is_sketch() {
            true => function_slots(file).swap_remove(index),
            false => Hits::from([file.first_slot + file.outline.functions[index].probe]),
        })
    }

    /// Indexes of the record's tests.
    pub fn tests_reaching(&self, function: u32) -> Vec<usize> {
        let slots = self.slots(function).unwrap_or_default();
        (0..self.record.tests.len())
            .filter(|&it| !self.record.tests[it].hits.is_disjoint(&slots))
            .collect()
    }
}

fn outline_index(file: &FileRecord, function: &Function) -> Option<usize> {
    let on_its_line = file
        .outline
        .functions
        .iter()
        .enumerate()
        .filter(|(_, it)| it.line == function.line);
    let last_name = |name: &str| name.rsplit('.').next().map(str::to_owned);
    let best = on_its_line.min_by_key(|(_, it)| {
        (
            it.span.end.line.abs_diff(function.end_line),
            last_name(&it.name) != last_name(&function.name),
        )
    });
    best.filter(|_| function.first_line > 0).map(|it| it.0)
}
