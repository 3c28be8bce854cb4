//! Keeps our probes under `go test -cover`.
//!
//! Go's cover tool reads the originals, whatever the overlay says, so its figures are untouched.
//! Like us it only inserts text, which lets our insertions be carried over to what it wrote.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Output;

use anyhow::{Context, Result};

use super::plan::Plan;
use super::runtime::HOST_PACKAGE;
use super::sources::{Piece, Probes};
use super::tools::ToolCall;

/// Has the cover tool read a mutant's edited text, which keeps its file's name in the program.
pub fn run_on_edit(call: &ToolCall, plan: &Plan) -> Result<Output> {
    let mut arguments = call.arguments.clone();
    for argument in &mut arguments {
        if let Some((copy, _)) = plan.source_behind(Path::new(argument)) {
            *argument = copy.into();
        }
    }
    let output = call.command(&arguments).output()?;
    let list = arguments
        .iter()
        .skip_while(|&it| it != "-outfilelist")
        .nth(1);
    let Some(list) = list.filter(|_| output.status.success()) else {
        return Ok(output);
    };
    let list = fs::read_to_string(list)?;
    let inputs = call.arguments.iter().zip(&arguments).rev();
    for ((original, input), covered) in inputs.zip(list.lines().rev()) {
        if original != input {
            let [from, to] = [input, original].map(|it| format!("//line {}", it.display()));
            fs::write(
                covered,
                fs::read_to_string(covered)?.replacen(&from, &to, 1),
            )?;
        }
    }
    Ok(output)
}

pub fn add_probes(plan: &Plan, arguments: &[OsString]) -> Result<()> {
    let value_of = |flag| arguments.iter().skip_while(|&it| it != flag).nth(1);
    let (Some(list), Some(variable)) = (value_of("-outfilelist"), value_of("-var")) else {
        return Ok(());
    };
    let list = fs::read_to_string(list)?;
    // The inputs end the arguments, as their outputs end the list.
    for (input, output) in arguments.iter().rev().zip(list.lines().rev()) {
        let Ok(input) = Path::new(input).canonicalize() else {
            continue;
        };
        let mut sources = plan.sources.values();
        let source = sources.find(|it| it.path.under(&plan.root) == input);
        if let Some(source) = source.filter(|it| !it.has_changed(&plan.root)) {
            let pieces = source.pieces(HOST_PACKAGE, Probes::Included)?;
            let merged = merge(&pieces, &fs::read(output)?, variable.as_encoded_bytes());
            let merged = merged.with_context(|| format!("cannot add probes to {}", source.path))?;
            fs::write(output, merged)?;
        }
    }
    Ok(())
}

/// `None` if `covered` is not the original with insertions.
fn merge(pieces: &[Piece], covered: &[u8], variable: &[u8]) -> Option<Vec<u8>> {
    let mut merger = Merger {
        rest: covered,
        merged: Vec::new(),
    };
    if covered.starts_with(b"//line ") {
        merger.copy_through(b'\n')?;
    }
    for piece in pieces {
        for &byte in &piece.original {
            merger.copy_up_to_original(byte, variable)?;
        }
        // Imports have to come before our declaration.
        while merger.rest.starts_with(b"; import _") {
            merger.copy_through(b'"')?;
            merger.copy_through(b'"')?;
        }
        merger.merged.extend(piece.inserted.as_bytes());
    }
    merger.merged.extend(merger.rest);
    Some(merger.merged)
}

struct Merger<'a> {
    rest: &'a [u8],
    merged: Vec<u8>,
}

impl Merger<'_> {
    /// Copies what the cover tool inserted here, and then the original's next byte.
    fn copy_up_to_original(&mut self, original: u8, variable: &[u8]) -> Option<()> {
        loop {
            if self.rest.starts_with(variable) || self.rest.starts_with(b"_cover_atomic_.") {
                self.copy_through(b';')?;
                continue;
            }
            let byte = *self.rest.split_off_first()?;
            self.merged.push(byte);
            if byte == original {
                return Some(());
            }
        }
    }

    fn copy_through(&mut self, end: u8) -> Option<()> {
        let length = self.rest.iter().position(|&byte| byte == end)? + 1;
        self.merged.extend(self.rest.split_off(..length)?);
        Some(())
    }
}
