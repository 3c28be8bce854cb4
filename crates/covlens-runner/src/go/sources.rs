//! Gives each source its slots in the runtime's memory, and fills in its instrumented code.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use covlens_model::ProjectPath;
use serde::{Deserialize, Serialize};

use crate::ProbedFile;
use crate::protocol::escaped;

const FEWEST_SLOTS_PER_FILE: u32 = 64;
const FEWEST_SLOTS: u32 = 1 << 16;

#[derive(Serialize, Deserialize)]
pub struct Source {
    pub path: ProjectPath,
    checksum: u32,
    pub code: PathBuf,
    pub first_slot: u32,
    pub probe_count: u32,
    pub first_slot_in_record: u32,
}

/// A stretch of the original, and what follows it in the instrumented text.
pub struct Piece {
    pub original: Vec<u8>,
    pub inserted: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Probes {
    Included,
    /// Also with a last report as `main` returns.
    Live,
    /// The file only says that it runs without them.
    LeftOut,
}

/// Returns the sources and the slots that the runtime needs. Both get room to grow, so that most
/// edits change no other file's text, and Go's build cache stays warm.
pub fn lay_out(files: &[ProbedFile], cache_folder: &Path) -> (Vec<Source>, u32) {
    let mut sources = Vec::new();
    let mut next_slot = 0;
    for file in files.iter().filter(|it| it.is_probed_in(super::NAME)) {
        let probe_count = file.slots.len() as u32;
        sources.push(Source {
            path: file.path.clone(),
            checksum: file.checksum,
            code: cache_folder.join(&file.code),
            first_slot: next_slot,
            probe_count,
            first_slot_in_record: file.slots.start,
        });
        next_slot += probe_count.next_power_of_two().max(FEWEST_SLOTS_PER_FILE);
    }
    (sources, capacity_for(next_slot))
}

pub fn capacity_for(slot_count: u32) -> u32 {
    slot_count.next_power_of_two().max(FEWEST_SLOTS)
}

impl Source {
    pub fn has_changed(&self, root: &Path) -> bool {
        !fs::read(self.path.under(root)).is_ok_and(|text| crc32fast::hash(&text) == self.checksum)
    }

    pub fn text(&self, import_path: &str, probes: Probes) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        for piece in self.pieces(import_path, probes)? {
            text.extend(piece.original);
            text.extend(piece.inserted.as_bytes());
        }
        Ok(text)
    }

    pub fn pieces(&self, import_path: &str, probes: Probes) -> io::Result<Vec<Piece>> {
        let code = fs::read(&self.code)?;
        let mut parts = code.split(|&byte| byte == 0);
        let mut pieces = Vec::new();
        while let Some(original) = parts.next() {
            let template = String::from_utf8_lossy(parts.next().unwrap_or_default());
            pieces.push(Piece {
                original: original.to_vec(),
                inserted: self.filled_in(&template, import_path, probes),
            });
        }
        Ok(pieces)
    }

    fn filled_in(&self, template: &str, import_path: &str, probes: Probes) -> String {
        if template.contains("@import") {
            return template.replace("@import", &string_literal(import_path));
        }
        match (template, probes) {
            ("@main", Probes::Live) => "defer _covlens.CovlensEnd();".to_owned(),
            ("@main", _) => String::new(),
            (_, Probes::LeftOut) if template.contains("@file") => template
                .replace("CovlensLoad", "CovlensSkip")
                .replace("@file", &self.announcement()),
            (_, Probes::LeftOut) => String::new(),
            _ if template.contains("@file") => template.replace("@file", &self.announcement()),
            _ => self.with_slots(template),
        }
    }

    fn announcement(&self) -> String {
        let code = self.code.file_name().unwrap_or_default().to_string_lossy();
        let path = string_literal(&escaped(self.path.as_str()));
        format!("{path},\"{code}\",{},{}", self.first_slot, self.probe_count)
    }

    fn with_slots(&self, template: &str) -> String {
        let Some((before, rest)) = template.split_once('#') else {
            return template.to_owned();
        };
        let after = rest.trim_start_matches(|it: char| it.is_ascii_digit());
        let probe: u32 = rest[..rest.len() - after.len()].parse().unwrap_or_default();
        format!(
            "{before}{}{}",
            self.first_slot + probe,
            self.with_slots(after)
        )
    }
}

pub fn string_literal(text: &str) -> String {
    let mut literal = String::from('"');
    for byte in text.bytes() {
        match byte {
            b' '..=b'~' if !b"\"\\".contains(&byte) => literal.push(byte.into()),
            _ => write!(literal, "\\x{byte:02x}").expect("writing to memory cannot fail"),
        }
    }
    literal + "\""
}
