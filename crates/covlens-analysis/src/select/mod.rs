//! Decides which tests a set of changes may affect. docs/affected.md has the rules.

mod borrowers;
mod callers;
mod data;
mod exposure;
mod homes;
mod imports;
mod kept;
mod marks;
mod mentions;
mod refills;
mod reported;
mod reported_functions;
mod sources;
mod test_files;
mod text;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use covlens_model::{Block, ContentHash, Hits, ProjectPath, Record, Test};

pub use exposure::{Exposure, Site, exposures};
use marks::Marks;
pub use refills::Legacy;

/// A file that is not as the record has it.
pub struct Change {
    pub path: ProjectPath,
    pub kind: ChangeKind,
    /// Of the record's version and the other.
    pub hashes: [Option<ContentHash>; 2],
    /// The other version is an earlier one, so what it lacks is not gone.
    pub is_backwards: bool,
    /// A run of the tests wrote it.
    pub is_output: bool,
    /// The runtimes whose settings it holds.
    pub setting_of: Vec<&'static str>,
    /// The sources that take it in when they are built.
    pub embedded_by: Vec<ProjectPath>,
    /// `None` unless it is in a language that covlens knows.
    pub code: Option<Code>,
}

impl Change {
    /// False for what tests wrote themselves, and for an edit to layout or plain comments.
    pub fn may_matter(&self) -> bool {
        let trees = self.code.as_ref().and_then(|code| code.trees.as_ref());
        let is_cosmetic = self.kind == ChangeKind::Edited
            && trees.is_some_and(|(old, new)| old.means_same_as(new));
        !is_cosmetic && !self.is_output
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum ChangeKind {
    Added,
    Edited,
    Removed,
}

pub struct Code {
    pub language: &'static str,
    pub is_source: bool,
    pub declares_tests: bool,
    pub sets_tests_apart: bool,
    pub shares_names_in_folder: bool,
    /// The record's version and the other, if both parse. One that is absent has no nodes.
    pub trees: Option<(Block, Block)>,
}

/// A record with its tests' hits, and what else must be known about it.
pub struct Subject<'a> {
    pub record: &'a Record,
    pub texts: &'a HashMap<ContentHash, Vec<u8>>,
    pub language_of: fn(&ProjectPath) -> Option<&'static str>,
    /// From a runtime and a test's id, the ids that the tests around it would have.
    pub parent_ids: for<'i> fn(&str, &'i str) -> Vec<&'i str>,
    /// Whether a runtime gives each file of tests a process to itself.
    pub isolates_files: fn(&str) -> bool,
    /// The runtime whose type checker runs this file of tests, if any.
    pub is_type_test_of: fn(&ProjectPath) -> Option<&'static str>,
    /// Whether it is a file of tests that shares its names with the others of its folder.
    pub is_test_of_package: fn(&ProjectPath) -> bool,
    pub tree_of: fn(&ProjectPath, &[u8]) -> Option<Block>,
}

impl<'a> Subject<'a> {
    fn text_of_input(&self, path: &ProjectPath) -> Option<&'a [u8]> {
        Some(self.texts.get(&self.record.input(path)?.hash)?)
    }

    fn text_of_home(&self, path: &ProjectPath) -> Option<&'a [u8]> {
        let of_source = || Some(&self.texts.get(&self.record.file(path)?.source?)?[..]);
        self.text_of_input(path).or_else(of_source)
    }
}

/// From the likeliest to fail to the least likely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// It no longer exists.
    Gone,
    Failed,
    Edited,
    Reaches,
    Reads,
    Mentions,
    Shares,
    /// Nothing is known that would leave any test of its language out.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Reason {
    pub rank: Rank,
    pub text: Arc<str>,
    exemption: Option<Exemption>,
}

/// What reaches this slot makes its own value, and so gets none from an earlier test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Exemption {
    store: u32,
    /// Shared set-up comes before the tests, but a test may both fill and use a table.
    is_only_for_groups: bool,
}

impl Reason {
    pub fn new(rank: Rank, text: impl Into<Arc<str>>) -> Self {
        let text = text.into();
        Self {
            rank,
            text,
            exemption: None,
        }
    }

    fn spares_test(&self, hits: &Hits) -> bool {
        self.spares_group(hits) && self.exemption.is_some_and(|it| !it.is_only_for_groups)
    }

    fn spares_group(&self, hits: &Hits) -> bool {
        self.exemption.is_some_and(|it| hits.contains(it.store))
    }
}

/// A test that a file declares and the record lacks.
pub struct Declared {
    pub path: ProjectPath,
    pub language: &'static str,
    /// Outermost first. Without any, it stands for whatever tests the file has.
    pub titles: Vec<String>,
}

impl Declared {
    /// Whether a test of its file with this id may be it, or one of its cases.
    pub fn matches(&self, id: &str) -> bool {
        let mut titles = self.titles.iter();
        titles.all(|title| text::has_phrase(id.as_bytes(), title))
    }
}

pub struct Selection {
    /// For each test of the record, why it must run.
    pub reasons: Vec<Option<Reason>>,
    pub new_tests: Vec<Declared>,
    /// Indexes of groups whose code must be built and loaded again, even if no test is to run.
    pub groups_to_load: BTreeSet<usize>,
    /// Set if nothing at all can be left out.
    pub all: Option<Reason>,
}

pub fn select(subject: &Subject, changes: &[Change]) -> Selection {
    let record = subject.record;
    let mut marks = Marks::new(subject);
    if let Some(cause) = cause_for_all(record, changes) {
        marks.everything(&Reason::new(Rank::Unknown, cause));
    }
    for (index, test) in record.tests.iter().enumerate() {
        if test.outcome.is_bad() {
            marks.test(index, &Reason::new(Rank::Failed, "did not pass last time"));
        } else if let Some(owed) = &test.owed {
            marks.test(index, &Reason::new(Rank::Reaches, owed.as_str()));
        }
    }

    let mut new_tests = Vec::new();
    let is_all_reported = record.is_imported();
    let type_tested = runtimes_with_type_tests(subject);
    for change in changes {
        reported::mark(&mut marks, change);
        if is_all_reported {
            continue;
        }
        data::mark(&mut marks, change);
        note_runners_to_start(&mut marks, change, &type_tested);
        match &change.code {
            Some(code) if code.is_source => {
                sources::mark(&mut marks, change, code);
                new_tests.extend(test_files::gained_by_source(&marks, change, code));
            }
            Some(code) => new_tests.extend(test_files::mark(&mut marks, change, code)),
            None => {}
        }
    }
    marks.settle();
    kept::mark(&mut marks);
    marks.finish(new_tests)
}

/// Even code that no test loads can break a build, and only a runner knows which files hold tests.
fn note_runners_to_start(marks: &mut Marks, change: &Change, type_tested: &BTreeSet<&str>) {
    let record = marks.subject.record;
    let is_new = change.kind == ChangeKind::Added && !change.is_backwards;
    match &change.code {
        Some(code) if type_tested.contains(code.language) => {
            marks.languages_to_start.insert(code.language);
        }
        _ if !change.may_matter() => {}
        Some(code) if is_new || code.shares_names_in_folder => {
            marks.languages_to_start.insert(code.language);
        }
        None if is_new => {
            let path = &change.path;
            if path.file_name().starts_with("test")
                || marks.homes.any(|it| it.extension() == path.extension())
            {
                marks
                    .languages_to_start
                    .extend(record.groups.iter().map(|it| &*it.runtime));
            }
        }
        _ => {}
    }
}

/// Only a type checker runs those, so the record has no test for them.
fn runtimes_with_type_tests(subject: &Subject) -> BTreeSet<&'static str> {
    let paths = subject.record.inputs.iter().flatten().map(|it| &it.path);
    paths.filter_map(subject.is_type_test_of).collect()
}

fn cause_for_all(record: &Record, changes: &[Change]) -> Option<String> {
    let are_gaps_owed = record.owes_its_gaps && record.tests.iter().any(Test::is_due);
    if let Some(gap) = record.gaps.first().filter(|_| !are_gaps_owed) {
        return Some(format!("the record is incomplete: {gap}"));
    }
    if record.tests.is_empty() && changes.iter().any(Change::may_matter) {
        return Some("the record has no tests".to_owned());
    }
    let is_blind = record.inputs.is_none() && !changes.is_empty();
    is_blind.then(|| "the record does not say which files its tests need".to_owned())
}
