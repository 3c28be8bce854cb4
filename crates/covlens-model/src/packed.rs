use std::collections::HashSet;
use std::ops::Deref;
use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{ContentHash, Granularity, Keeper, Outline, Ratio, Skip, Totals};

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
    /// Those four fields, then the outline.
    bytes: Vec<u8>,
    outline_offset: usize,
    unpacked: OnceLock<Outline>,
}

impl PackedOutline {
    pub fn new(outline: &Outline) -> Self {
        let whole = (
            outline.probe_count,
            &outline.skipped,
            &outline.keepers,
            unreached(outline),
            outline,
        );
        let bytes = postcard::to_stdvec(&whole).expect("plain data can be encoded");
        Self::from_bytes(ContentHash::of(&bytes), bytes).expect("it was just encoded")
    }

    /// For what `bytes` gave earlier. `None` if they were damaged since.
    pub fn from_bytes(hash: ContentHash, bytes: Vec<u8>) -> Option<Self> {
        let ((probe_count, skipped, keepers, unreached), outline) =
            postcard::take_from_bytes(&bytes).ok()?;
        let outline_offset = bytes.len() - outline.len();
        (ContentHash::of(&bytes) == hash).then(|| Self {
            hash,
            probe_count,
            skipped,
            keepers,
            unreached,
            bytes,
            outline_offset,
            unpacked: OnceLock::new(),
        })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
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
        }
    }
    totals
}

impl Deref for PackedOutline {
    type Target = Outline;

    fn deref(&self) -> &Outline {
        self.unpacked.get_or_init(|| {
            postcard::from_bytes(&self.bytes[self.outline_offset..]).expect("its hash was checked")
        })
    }
}

impl PartialEq for PackedOutline {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Eq for PackedOutline {}

/// Travels as the plain outline, so that a file from elsewhere cannot lie about the other fields.
impl Serialize for PackedOutline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Outline::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for PackedOutline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Outline::deserialize(deserializer).map(|outline| Self::new(&outline))
    }
}
