//! Turns a file's code, in the form that `covlens_lang` gives it, into text for rustc.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use covlens_model::ContentHash;

use crate::ProbedFile;
use crate::protocol::line;

pub struct Code<'a> {
    file: &'a ProbedFile,
    marked: String,
}

#[derive(Default)]
pub struct Text {
    pub text: String,
    /// Inner ones come before those around them.
    pub switches: Vec<Switch>,
    pub functions: Vec<Range<usize>>,
}

/// The places of a switch in a text.
pub struct Switch {
    pub mutant: u32,
    pub whole: Range<usize>,
    /// The edited copy comes after it.
    pub original: Range<usize>,
}

impl<'a> Code<'a> {
    pub fn read(file: &'a ProbedFile, cache_folder: &Path) -> Result<Self> {
        let marked = fs::read_to_string(cache_folder.join(&file.code))?;
        Ok(Self { file, marked })
    }

    /// For a text with nothing in it to fill in.
    pub fn plain(file: &'a ProbedFile, marked: String) -> Self {
        Self { file, marked }
    }

    /// Without the switches of the mutants that are `left_out`.
    pub fn text(&self, left_out: &BTreeSet<u32>) -> Text {
        let mut result = Text::default();
        let number = format!("{:#x}", self.number());
        let mut open_switches: Vec<Switch> = Vec::new();
        let mut open_functions = Vec::new();
        let mut is_hidden = false;
        let mut pieces = self.marked.split('\0');
        while let Some(piece) = pieces.next() {
            if !is_hidden {
                result.text += piece;
            }
            let offset = result.text.len();
            match (pieces.next().unwrap_or_default(), open_switches.last_mut()) {
                ("file", _) => result.text += &number,
                ("fn", _) => open_functions.push(offset),
                ("nf", _) => result
                    .functions
                    .extend(open_functions.pop().map(|it| it..offset)),
                ("=", Some(switch)) => (switch.original.start, is_hidden) = (offset, false),
                ("|", Some(switch)) => {
                    switch.original.end = offset;
                    is_hidden = left_out.contains(&switch.mutant);
                }
                (")", Some(switch)) => {
                    (switch.whole.end, is_hidden) = (offset, false);
                    let closed = open_switches.pop();
                    (result.switches).extend(closed.filter(|it| !left_out.contains(&it.mutant)));
                }
                (mark, _) => {
                    if let Some(mutant) = mark.strip_prefix('(').and_then(|it| it.parse().ok()) {
                        is_hidden = left_out.contains(&mutant);
                        open_switches.push(Switch {
                            mutant,
                            whole: offset..offset,
                            original: offset..offset,
                        });
                    }
                }
            }
        }
        result.text += &self.announcement(&number);
        result
    }

    /// By which the runtime knows this version of this file. It is never 0.
    fn number(&self) -> u64 {
        let ProbedFile { path, code, .. } = self.file;
        let hash = ContentHash::of_parts([path.as_str().as_bytes(), code.as_bytes()]);
        u128::from_le_bytes(hash.0) as u64 | 1 << 63
    }

    fn announcement(&self, number: &str) -> String {
        let count = self.file.slots.len();
        let line = line(&[
            "load",
            self.file.path.as_str(),
            &self.file.code,
            &count.to_string(),
        ]);
        format!("\ncovlens_runtime::source!{{{number},{count},{line:?}}}\n")
    }
}
