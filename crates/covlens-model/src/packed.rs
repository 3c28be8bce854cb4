use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Deref;
use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::places::{PlaceIndex, Places};
use crate::{ContentHash, Granularity, Keeper, Outline, Ratio, Sketch, Skip, Totals};

/// An outline as it is stored, which is unpacked when it is first looked into.
///
/// Most questions concern a few files of a large project. For the others, the fields here do.
#[derive(Debug)]
pub struct PackedOutline {
    pub hash: ContentHash,
    pub probe_count: u32,
    pub skipped: Vec<Skip>,
    pub keepers: Vec<Keeper>,
    /// The file's figures if nothing in it was reached.
    pub unreached: Totals,
    /// Those four fields, then its `Form`.
    bytes: Vec<u8>,
    outline_offset: usize,
    unpacked: OnceLock<Outline>,
    place_index: OnceLock<PlaceIndex>,
}

/// A sketch takes a tenth of the room of the outline that is drawn from it.
#[derive(Serialize, Deserialize)]
enum Form<'a> {
    Outline(Cow<'a, Outline>),
    Sketch(Cow<'a, Sketch>),
}

/// The first byte of an encoded `Form::Sketch`.
const SKETCH_TAG: u8 = 1;

impl PackedOutline {
    pub fn new(outline: &Outline) -> Self {
        Self::encoding(&(
            outline.probe_count,
            outline.all_skipped(),
            &outline.keepers,
            unreached(outline),
            Form::Outline(Cow::Borrowed(outline)),
        ))
    }

    pub fn of_sketch(sketch: &Sketch) -> Self {
        Self::encoding(&(
            sketch.probe_count(),
            sketch.skipped(),
            Vec::<Keeper>::new(),
            sketch.totals(|_| Some(false)),
            Form::Sketch(Cow::Borrowed(sketch)),
        ))
    }

    fn encoding(whole: &impl Serialize) -> Self {
        let mut bytes = postcard::to_stdvec(whole).expect("plain data can be encoded");
        bytes.shrink_to_fit();
        Self::with_hash(ContentHash::of(&bytes), bytes).expect("it was just encoded")
    }

    /// For what `bytes` gave earlier. `None` if they were damaged since.
    pub fn from_bytes(hash: ContentHash, bytes: Vec<u8>) -> Option<Self> {
        Self::with_hash(hash, bytes).filter(|it| ContentHash::of(&it.bytes) == hash)
    }

    fn with_hash(hash: ContentHash, bytes: Vec<u8>) -> Option<Self> {
        let ((probe_count, skipped, keepers, unreached), outline) =
            postcard::take_from_bytes(&bytes).ok()?;
        let outline_offset = bytes.len() - outline.len();
        Some(Self {
            hash,
            probe_count,
            skipped,
            keepers,
            unreached,
            bytes,
            outline_offset,
            unpacked: OnceLock::new(),
            place_index: OnceLock::new(),
        })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn places(&self) -> Places<'_> {
        Places {
            outline: self,
            index: self.place_index.get_or_init(|| PlaceIndex::of(self)),
        }
    }

    pub fn is_sketch(&self) -> bool {
        self.bytes.get(self.outline_offset) == Some(&SKETCH_TAG)
    }

    /// Whether it has functions and no lines, as a spectrum gives it.
    pub fn has_only_functions(&self) -> bool {
        let only_functions = Totals {
            functions: self.unreached.functions,
            ..Totals::default()
        };
        self.unreached.functions.is_some() && self.unreached == only_functions
    }

    /// Whether it says less than our own probes would.
    pub fn is_coarse(&self) -> bool {
        self.is_sketch() || self.has_only_functions()
    }

    /// Whether its report lists only the lines that ran.
    pub fn lacks_missed_lines(&self) -> bool {
        self.is_sketch() && !self.skipped.is_empty()
    }

    /// It is unpacked anew each time, and not kept.
    pub fn sketch(&self) -> Option<Sketch> {
        match self.is_sketch().then(|| self.form())? {
            Form::Sketch(sketch) => Some(sketch.into_owned()),
            Form::Outline(_) => None,
        }
    }

    fn form(&self) -> Form<'static> {
        postcard::from_bytes(&self.bytes[self.outline_offset..]).expect("its hash was checked")
    }
}

fn unreached(outline: &Outline) -> Totals {
    let none_of = |total: usize| {
        Some(Ratio {
            covered: 0,
            total: total as u64,
        })
    };
    let lines: HashSet<u32> = outline.statements.iter().map(|it| it.line).collect();
    let mut totals = Totals {
        functions: none_of(outline.functions.len()),
        ..Totals::default()
    };
    match outline.granularity {
        Granularity::Summary(summary) => totals = summary,
        Granularity::Functions => {}
        Granularity::Lines => totals.lines = none_of(lines.len()),
        Granularity::Probes => {
            totals.lines = none_of(lines.len());
            totals.statements = none_of(outline.statements.len());
            totals.branches = none_of(outline.decisions.iter().map(|it| it.arms.len()).sum());
            totals.conditions = none_of(outline.conditions.len());
            totals.paths = outline
                .flows
                .as_ref()
                .and_then(|it| none_of(it.paths().count()));
        }
    }
    totals
}

impl Deref for PackedOutline {
    type Target = Outline;

    fn deref(&self) -> &Outline {
        self.unpacked.get_or_init(|| match self.form() {
            Form::Outline(outline) => outline.into_owned(),
            Form::Sketch(sketch) => sketch.outline(),
        })
    }
}

impl PartialEq for PackedOutline {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Eq for PackedOutline {}

/// Travels as its form alone, so that a file from elsewhere cannot lie about the other fields.
impl Serialize for PackedOutline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.form().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PackedOutline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match Form::deserialize(deserializer)? {
            Form::Outline(outline) => Self::new(&outline),
            Form::Sketch(sketch) => Self::of_sketch(&sketch),
        })
    }
}
