//! What is known about the code under suspicion, whichever failing tests are looked at.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use covlens_model::{Frame, Hits, ProjectPath, Record, Test};
use roaring::MultiOps;

use super::locators::Counts;
use super::places::{Place, Places, Tally};
use super::words;
use crate::text_lines;

/// The tests that are evidence, and the code that may be at fault.
pub struct Case<'a> {
    pub record: &'a Record,
    pub failing: Vec<&'a Test>,
    pub passing: Vec<&'a Test>,
    /// Indexes of the record's files, ascending.
    pub files: Vec<usize>,
    /// The slots of any tests that stand in those files.
    pub test_code: Hits,
    /// For some of those files, the lines that have changed since the tests last passed.
    pub changed: BTreeMap<usize, BTreeSet<u32>>,
}

impl Case<'_> {
    /// What the failing tests reached, and what ran around them.
    fn hits(&self) -> (Hits, Hits) {
        let groups: BTreeSet<u32> = self.failing.iter().map(|it| it.group).collect();
        let groups = groups
            .into_iter()
            .map(|it| &self.record.groups[it as usize]);
        let own = self.failing.iter().map(|it| &it.hits).union();
        (own, groups.map(|it| &it.hits).union())
    }

    /// Those of the files that the failing tests have any tie to. A file without functions may
    /// hold tables that they use.
    pub fn files_involved(&self) -> Vec<usize> {
        let (own, shared) = self.hits();
        let frames = self.failing.iter().flat_map(|it| &it.frames);
        let on_stack: BTreeSet<&ProjectPath> = frames.map(|it| &it.path).collect();
        let named = BTreeSet::from_iter(self.failing.iter().flat_map(|it| words::names_in(it)));
        let is_named = |name| words::short_name(name).is_some_and(|it| named.contains(it));
        let involved = self.files.iter().copied().filter(|index| {
            let file = &self.record.files[*index];
            let is_data = (file.outline.unreached.functions).is_some_and(|it| it.total == 0);
            let has_named = || file.outline.functions.iter().any(|it| is_named(&it.name));
            own.range_cardinality(file.slots()) > 0
                || on_stack.contains(&file.path)
                || self.changed.contains_key(index)
                || (shared.range_cardinality(file.slots()) > 0 && (is_data || has_named()))
        });
        involved.collect()
    }
}

pub struct Scene<'a> {
    pub case: &'a Case<'a>,
    pub places: Places<'a>,
    pub passed: Tally,
    shared: Hits,
    texts: HashMap<&'a ProjectPath, Vec<&'a [u8]>>,
}

impl<'a> Scene<'a> {
    /// `texts` are those of the files involved.
    pub fn of(case: &'a Case<'a>, texts: &'a HashMap<ProjectPath, Vec<u8>>) -> Self {
        let (own, shared) = case.hits();
        let places = Places::among(
            case.record,
            &case.files_involved(),
            &((own | &shared) - &case.test_code),
        );
        let texts = texts.iter();
        Self {
            passed: places.tally(&case.passing),
            texts: texts
                .map(|(path, it)| (path, text_lines(it).collect()))
                .collect(),
            places,
            shared,
            case,
        }
    }

    pub fn counts(&self, ef: u32, ep: u32, failing: &[&Test]) -> Counts {
        Counts {
            ef,
            ep,
            failing: failing.len() as u32,
            passing: self.case.passing.len() as u32,
        }
    }

    /// Empty if the record came without its sources.
    pub fn text_of(&self, place: &Place) -> &[&'a [u8]] {
        let path = &self.case.record.files[place.file].path;
        let lines = self.texts.get(path).map_or(&[][..], Vec::as_slice);
        let end = lines.len().min(place.end_line as usize);
        &lines[end.min(place.line.saturating_sub(1) as usize)..end]
    }

    pub fn function_name(&self, place: &Place) -> Option<&'a str> {
        let functions = &self.case.record.files[place.file].outline.functions;
        Some(&functions[place.function? as usize].name)
    }

    /// That of the function or class that starts on this line.
    pub fn declared_name(&self, place: &Place) -> Option<&'a str> {
        let functions = &self.case.record.files[place.file].outline.functions;
        match place.defines {
            Some(index) => words::short_name(&functions[index as usize].name),
            None => words::class_name(self.text_of(place).first()?),
        }
    }

    /// The line under suspicion whose statements run over this one.
    pub fn line_at(&self, path: &ProjectPath, number: u32) -> Option<usize> {
        self.places
            .line_at(self.case.record.file_index(path)?, number)
    }

    pub fn line_of(&self, frame: &Frame) -> Option<usize> {
        self.line_at(&frame.path, frame.line)
    }

    /// Whether it ran around the failing tests: at import, or in shared set-up.
    pub fn ran_before(&self, place: &Place) -> bool {
        place.is_in(&self.shared)
    }

    /// Where the failure came from, unless that is in the test.
    pub fn crash_site<'t>(&self, test: &'t Test) -> Option<&'t Frame> {
        test.frames.last().filter(|it| self.line_of(it).is_some())
    }

    /// For an index of the lines. A change within a statement that it holds is that one's.
    pub fn has_changed(&self, line: usize) -> bool {
        let place = &self.places.lines[line];
        let changed = self.case.changed.get(&place.file).into_iter();
        let mut within = changed.flat_map(|it| it.range(place.line..=place.end_line));
        within.any(|&number| self.places.line_at(place.file, number) == Some(line))
    }
}
