//! Keeps records: many in a SQLite database, or one in a file that travels.
//!
//! Internal to covlens, with no stable API. docs/records.md describes the formats.

pub mod archive;
mod database;
mod envelope;
mod layout;
pub mod parcel;
mod replacing;

use std::collections::HashMap;

use covlens_model::ContentHash;

pub use database::{Listing, RecordId, Store, TestHits};
pub use envelope::TooLarge;
pub use layout::Files;
pub use replacing::{replace_file, replace_file_by};

/// The version of all formats. A change to any stored type needs a new one, and a migration.
pub const FORMAT_VERSION: u32 = 1;

/// Source texts by their hash.
pub type Sources = HashMap<ContentHash, Vec<u8>>;

const COMPRESSION_LEVEL: i32 = 1;
