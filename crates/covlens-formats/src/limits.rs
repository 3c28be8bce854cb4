//! How much a report may hold. docs/import.md states these.

/// Of a file that is streamed.
pub const FILE_BYTES: u64 = 16 << 30;
/// JSON is held in memory while it is read.
pub const JSON_BYTES: u64 = 2 << 30;
/// Of a line of text, or of a tag or text in XML.
pub const PIECE_BYTES: u64 = 256 << 20;
pub const XML_DEPTH: usize = 256;
pub const PATH_BYTES: usize = 4096;
pub const LINE_NUMBER: u32 = 100_000_000;
pub const BRANCHES_ON_A_LINE: u32 = 100_000;
/// A few bytes can stand for many lines or branches. So many may come of a report...
pub const SPELLED_OUT: u64 = 10_000_000;
/// ...besides so many for each count or range that it gives.
pub const SPELLED_OUT_EACH: u64 = 64;
/// Longer failure messages are cut.
pub const MESSAGE_CHARACTERS: usize = 4000;
