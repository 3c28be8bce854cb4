//! What a report says, in no format's terms.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::{Result, ensure};
use covlens_model::{ContentHash, Outcome, PackedOutline, ReportedMutant};

use crate::coverage::flexcover_log::Keys;
use crate::entry::Entry;
use crate::{Format, limits};

pub struct Report {
    pub format: &'static Format,
    pub path_style: PathStyle,
    /// Folders from which the relative paths may start.
    pub roots: Vec<String>,
    pub files: BTreeMap<ReportedPath, Vec<Part>>,
    /// Whether its counts say how often code ran, and not only whether it did.
    pub has_counts: bool,
    /// The CRC-32 of each file, where it tells which version ran.
    pub checksums: BTreeMap<ReportedPath, u32>,
    /// Tests that it has coverage for, even if they reached nothing.
    pub measured_tests: Vec<Arc<str>>,
    pub results: Vec<TestResult>,
    /// Whether another report's test of the same name may be another test.
    pub has_local_test_names: bool,
    pub mutated: Vec<MutatedFile>,
    /// Why the run that it tells of is incomplete.
    pub gaps: Vec<String>,
    pub warnings: BTreeSet<String>,
    pub(crate) keys: Keys,
    /// Reports of single tests repeat the same few many times.
    outlines: HashMap<ContentHash, Arc<PackedOutline>>,
    room_to_spell_out: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PathStyle {
    /// As on the machine that made the report.
    #[default]
    File,
    /// The folders are the names of a Java or Kotlin package.
    Package,
    /// The folders are a Go import path.
    ImportPath,
    /// They are names of something else than files.
    Name,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ReportedPath {
    pub path: String,
    /// The part of a build that the report files it under.
    pub module: Option<String>,
}

/// One of a report's entries for a file.
pub struct Part {
    /// Always of a sketch.
    pub outline: Arc<PackedOutline>,
    pub context: Context,
    packed_counts: Box<[u8]>,
}

/// An entry that is ready to be added. Any thread can make one.
pub(crate) struct Packed {
    path: ReportedPath,
    outline: PackedOutline,
    counts: Box<[u8]>,
    had_line_zero: bool,
}

/// Who reached the code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Context {
    /// No test that the report names.
    Outside,
    Test(Arc<str>),
    /// Anyone. Other parts say who, for some of it.
    Total,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestResult {
    pub id: String,
    pub outcome: Outcome,
    pub duration_micros: u64,
    pub message: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MutatedFile {
    pub path: ReportedPath,
    pub text: Option<String>,
    pub language: String,
    pub mutants: Vec<ReportedMutant>,
}

impl<T: Into<String>> From<T> for ReportedPath {
    fn from(path: T) -> Self {
        Self {
            path: path.into(),
            module: None,
        }
    }
}

impl Part {
    /// One for each probe.
    pub fn counts(&self) -> Vec<u64> {
        postcard::from_bytes(&self.packed_counts).expect("they were encoded here")
    }
}

impl Packed {
    pub fn of(path: ReportedPath, mut entry: Entry, format: &Format) -> Result<Self> {
        let path = checked(path)?;
        let had_line_zero = entry.drop_line_zero();
        let (sketch, counts) = entry.into_sketch(format.name)?;
        Ok(Self {
            path,
            outline: PackedOutline::of_sketch(&sketch),
            counts: postcard::to_stdvec(&counts)?.into(),
            had_line_zero,
        })
    }
}

impl Report {
    pub(crate) fn new(format: &'static Format) -> Self {
        Self {
            format,
            path_style: PathStyle::default(),
            roots: Vec::new(),
            files: BTreeMap::new(),
            has_counts: false,
            checksums: BTreeMap::new(),
            measured_tests: Vec::new(),
            results: Vec::new(),
            has_local_test_names: false,
            mutated: Vec::new(),
            gaps: Vec::new(),
            warnings: BTreeSet::new(),
            keys: Keys::default(),
            outlines: HashMap::new(),
            room_to_spell_out: limits::SPELLED_OUT,
        }
    }

    /// A file may have any number of entries, whose counts add up.
    pub(crate) fn add(
        &mut self,
        path: impl Into<ReportedPath>,
        context: Context,
        entry: Entry,
    ) -> Result<()> {
        self.add_packed(context, Packed::of(path.into(), entry, self.format)?);
        Ok(())
    }

    pub(crate) fn add_packed(&mut self, context: Context, packed: Packed) {
        if packed.had_line_zero {
            self.warn("it has entries for a line 0, which are left out");
        }
        let known = self.outlines.entry(packed.outline.hash);
        let outline = Arc::clone(known.or_insert(packed.outline.into()));
        self.files.entry(packed.path).or_default().push(Part {
            outline,
            context,
            packed_counts: packed.counts,
        });
    }

    /// Says what was left out or changed, once however often it happens.
    pub(crate) fn warn(&mut self, warning: &str) {
        if !self.warnings.contains(warning) {
            self.warnings.insert(warning.to_owned());
        }
    }

    /// To be called before a count or a range of the report is turned into so many elements.
    pub(crate) fn spell_out(&mut self, count: u32) -> Result<()> {
        let room = self.room_to_spell_out + limits::SPELLED_OUT_EACH;
        ensure!(
            u64::from(count) <= room,
            "its ranges and counts stand for more than {} million lines and branches",
            limits::SPELLED_OUT / 1_000_000
        );
        self.room_to_spell_out = room - u64::from(count);
        Ok(())
    }

    pub(crate) fn finished(mut self) -> Result<Self> {
        let messages = self.results.iter_mut().filter_map(|it| it.message.as_mut());
        for message in messages {
            if let Some((end, _)) = message.char_indices().nth(limits::MESSAGE_CHARACTERS) {
                message.truncate(end);
            }
        }
        for file in &mut self.mutated {
            file.path = checked(file.path.clone())?;
        }
        self.outlines = HashMap::new();
        Ok(self)
    }
}

fn checked(mut path: ReportedPath) -> Result<ReportedPath> {
    path.path = path.path.trim().to_owned();
    ensure!(!path.path.is_empty(), "a file has no name");
    ensure!(
        path.path.len() <= limits::PATH_BYTES,
        "a path is longer than {} bytes",
        limits::PATH_BYTES
    );
    Ok(path)
}
