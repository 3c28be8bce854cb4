//! The tests that could notice a fault at one place in a source.

use std::collections::{BTreeSet, HashMap, HashSet};

use covlens_model::{FileRecord, Hits, Outcome, PackedOutline, Probe, Record, Span};
use rayon::prelude::*;
use roaring::RoaringBitmap;

use super::marks::Marks;
use super::{Rank, Reason, Subject, kept};

/// A place, in terms of what shows that it ran.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    file: usize,
    /// None at all for code that has no probe, such as a constant's declaration.
    slots: Vec<u32>,
    /// The probe of the function that it runs in. What runs in none stays for all who load the file.
    function: Option<Probe>,
}

impl Site {
    /// See `covlens_lang::Edit` for `runs_at_definition`.
    pub fn at(record: &Record, file: usize, span: Span, runs_at_definition: bool) -> Self {
        let FileRecord {
            outline,
            first_slot,
            ..
        } = &record.files[file];
        let (probes, function) = probes_at(outline, span, runs_at_definition);
        Self {
            file,
            slots: probes.into_iter().map(|it| first_slot + it).collect(),
            function,
        }
    }

    fn is_in(&self, hits: &Hits) -> bool {
        self.slots.iter().any(|&slot| hits.contains(slot))
    }

    /// Whether it runs at a time that no single test answers for.
    pub fn is_shared(&self, record: &Record) -> bool {
        self.function.is_none() || self.is_in(&record.outside)
    }

    /// Indexes of the tests that ran it themselves.
    pub fn reaching_tests(&self, record: &Record) -> RoaringBitmap {
        let tests = (0..).zip(&record.tests);
        let reaching = tests.filter(|(_, test)| self.is_in(&test.hits));
        reaching.map(|(index, _)| index).collect()
    }
}

fn probes_at(
    outline: &PackedOutline,
    span: Span,
    runs_at_definition: bool,
) -> (Vec<Probe>, Option<Probe>) {
    let places = outline.places();
    let statement = places.statement_at(span.start);
    let function = places.function_at(span.start);
    let is_its_own =
        |index: u32| function.is_some_and(|it| it.span == outline.functions[index as usize].span);
    // A body that runs at definition is one that the compiler may run, where no probe fires.
    if runs_at_definition && statement.and_then(|it| it.function).is_some_and(is_its_own) {
        return (Vec::new(), None);
    }
    let function = function.filter(|it| !runs_at_definition && it.span.end >= span.end);
    let function = function.filter(|it| it.span != span);
    if let Some(function) = function
        && statement.is_none_or(|it| it.span.start <= function.span.start)
    {
        return (vec![function.probe], Some(function.probe));
    }
    let Some(statement) = statement else {
        return (Vec::new(), None);
    };

    let owner = (statement.function).map(|it| outline.functions[it as usize].probe);
    let condition = places.condition_around(span);
    if let Some(condition) = condition.filter(|it| it.span.start >= statement.span.start) {
        return (vec![condition.probe], owner);
    }
    // A test that resumes a generator may take a loop's decision without having reached the loop.
    let decisions = places.decisions_starting_in(statement.span);
    let arms = decisions.flat_map(|it| &it.arms).map(|arm| arm.probe);
    (arms.chain([statement.probe]).collect(), owner)
}

/// Tests and groups are named by their indexes in the record.
#[derive(Default)]
pub struct Exposure {
    pub reaching: RoaringBitmap,
    /// These may depend on what ran there before them, or around them.
    pub dependent: RoaringBitmap,
    /// See `Site::is_shared`.
    pub is_shared: bool,
    /// The groups that run it and have no tests, so only their command's status can tell.
    pub programs: BTreeSet<usize>,
}

/// One for each of `sites`, which come with whether their language `shares_names_in_folder`.
pub fn exposures(subject: &Subject, sites: &[(&Site, bool)]) -> Vec<Exposure> {
    let record = subject.record;
    let is_reached = |site: &Site| site.slots.is_empty() || site.is_in(&record.reached);
    let reached = sites.iter().filter(|(site, _)| is_reached(site));
    // Following values into caches is costly, so the sites of one function do it together.
    let functions: HashSet<_> = reached
        .map(|(site, _)| (site.file, site.function))
        .collect();
    let borrowers = (functions.into_par_iter()).map(|it| (it, borrowers_from(subject, it.0, it.1)));
    let borrowers: HashMap<_, _> = borrowers.collect();
    let families = Marks::new(subject).families();

    let exposures = sites.par_iter().map(|&(site, shares_names_in_folder)| {
        if !is_reached(site) {
            return Exposure::default();
        }
        let mut exposure = match site.is_shared(record) {
            true => of_shared_work(subject, site, shares_names_in_folder),
            false => Exposure::default(),
        };
        exposure.reaching = site.reaching_tests(record);
        exposure.dependent |= &borrowers[&(site.file, site.function)];
        exposure.dependent |= later_steps(record, &exposure.reaching);
        for &(parent, subtest) in &families {
            for (test, relative) in [(parent, subtest), (subtest, parent)] {
                if exposure.reaching.contains(test as u32) {
                    exposure.dependent.insert(relative as u32);
                }
            }
        }
        exposure
    });
    exposures.collect()
}

/// The tests that may get a value from a cache that this function helped to fill.
fn borrowers_from(subject: &Subject, file: usize, function: Option<Probe>) -> RoaringBitmap {
    let Some(probe) = function else {
        return RoaringBitmap::new();
    };
    let FileRecord {
        outline,
        first_slot,
        ..
    } = &subject.record.files[file];
    let is_its_own = |index: u32| outline.functions[index as usize].probe == probe;
    let statements = outline
        .statements
        .iter()
        .filter(|it| it.function.is_some_and(is_its_own));
    let probes = statements.map(|it| it.probe).chain([probe]);
    let mut marks = Marks::new(subject);
    marks.edited_slots.extend(probes.map(|it| first_slot + it));
    kept::mark(&mut marks);
    marked_tests(marks)
}

fn of_shared_work(subject: &Subject, site: &Site, shares_names_in_folder: bool) -> Exposure {
    let record = subject.record;
    let mut marks = Marks::new(subject);
    let reason = Reason::new(Rank::Shares, "");
    let loaded_with_it = match site.function {
        None => files_loaded_with(record, site.file, shares_names_in_folder),
        Some(_) => RoaringBitmap::new(),
    };
    for file in &loaded_with_it {
        marks.loaded(file as usize, &reason);
    }
    let mut programs = BTreeSet::new();
    for (index, group) in record.groups.iter().enumerate() {
        if site.is_in(&group.hits) || !group.uses.loaded.is_disjoint(&loaded_with_it) {
            marks.group(index, &reason);
            programs.extend(group.is_suite_wide.then_some(index));
        }
    }
    marks.settle();
    Exposure {
        reaching: RoaringBitmap::new(),
        dependent: marked_tests(marks),
        is_shared: true,
        programs,
    }
}

fn marked_tests(marks: Marks) -> RoaringBitmap {
    let reasons = (0..).zip(marks.finish(Vec::new()).reasons);
    reasons
        .filter_map(|(index, reason)| reason.map(|_| index))
        .collect()
}

/// A test that reaches no source at all is likely to check what an earlier one of its file did.
fn later_steps(record: &Record, reaching: &RoaringBitmap) -> RoaringBitmap {
    let mut homes = HashSet::new();
    let mut steps = RoaringBitmap::new();
    for (index, test) in (0..).zip(&record.tests) {
        if reaching.contains(index) {
            homes.insert(&test.home);
        } else if test.hits.is_empty()
            && homes.contains(&test.home)
            && test.outcome != Outcome::Skipped
        {
            steps.insert(index);
        }
    }
    steps
}

fn files_loaded_with(record: &Record, index: usize, is_with_folder: bool) -> RoaringBitmap {
    let path = &record.files[index].path;
    let files = (0..).zip(&record.files).filter(|(_, other)| {
        let is_beside =
            other.path.folder() == path.folder() && other.path.extension() == path.extension();
        other.path == *path || (is_with_folder && is_beside)
    });
    files.map(|(index, _)| index).collect()
}
