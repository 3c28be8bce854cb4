//! LCOV's tracefiles, versions 1 and 2, as geninfo(1) describes them.

use std::collections::HashMap;

use anyhow::{Context as _, Result, anyhow, bail};
use covlens_model::{Ratio, Totals, Way};
use rayon::prelude::*;

use crate::entry::Entry;
use crate::format::Reader;
use crate::report::Packed;
use crate::syntax::{Block, Input, numbers, quoted};
use crate::{Context, Format, Kind, Report};

pub const FORMAT: Format = Format {
    name: "lcov",
    kind: Kind::Coverage,
    reader: Reader::Text { recognises, read },
};

fn recognises(start: &str) -> bool {
    let mut lines = start.lines().map(str::trim);
    let first = lines.find(|it| !it.is_empty() && !it.starts_with('#'));
    first.is_some_and(|line| ["TN:", "SF:", "KF:"].iter().any(|it| line.starts_with(it)))
}

/// So much text is held at a time, and shared out among threads in pieces.
const BLOCK_BYTES: usize = 4 << 20;
const PIECE_BYTES: usize = 128 << 10;

fn read(input: &mut Input, report: &mut Report) -> Result<()> {
    report.has_counts = true;
    let (mut context, mut open_section) = (Context::Outside, None);
    let last_line = input.for_each_block(BLOCK_BYTES, |block| {
        for piece in read_in_pieces(block, open_section.take()) {
            let piece = piece?;
            for (own_context, packed) in piece.finished {
                report.add_packed(own_context.unwrap_or_else(|| context.clone()), packed);
            }
            if piece.has_unknown_records {
                report.warn("it has records of an unknown kind, which are left out");
            }
            context = piece.context.unwrap_or_else(|| context.clone());
            open_section = piece.section;
        }
        Ok(())
    })?;
    match open_section {
        Some(section) => bail!(
            "line {last_line}: it is cut short, since no end_of_record closes {}",
            quoted(&section.path)
        ),
        None if report.files.is_empty() => bail!("line {last_line}: it names no file"),
        None => Ok(()),
    }
}

/// Only the first piece can start within a section.
fn read_in_pieces(block: Block, mut open_section: Option<Section>) -> Vec<Result<Piece>> {
    let parts = block.split_after("end_of_record", PIECE_BYTES).into_iter();
    let parts = Vec::from_iter(parts.map(|part| (part, open_section.take())));
    let pieces = parts.into_par_iter().map(|(part, section)| {
        let mut piece = Piece {
            section,
            ..Piece::default()
        };
        part.for_each_line(|line| piece.take(line.trim_ascii()))?;
        Ok(piece)
    });
    pieces.collect()
}

/// What some lines say. A context of `None` is whichever an earlier piece has named last.
#[derive(Default)]
struct Piece {
    context: Option<Context>,
    section: Option<Section>,
    finished: Vec<(Option<Context>, Packed)>,
    has_unknown_records: bool,
}

/// From `SF:` to `end_of_record`.
struct Section {
    path: String,
    entry: Entry,
    /// In version 1, `FN` gives a name's lines, and `FNDA` its count, in either order.
    named_functions: Vec<(String, u32, Option<u32>)>,
    counts_by_name: HashMap<String, Vec<u64>>,
    /// In version 2, `FNL` gives an index's lines, and `FNA` each of its names with a count.
    indexed_functions: HashMap<u32, IndexedFunction>,
    line_sums: Sums,
    branch_sums: Sums,
    function_sums: Sums,
}

/// They matter only where there is nothing else, so one that is no number is passed over.
#[derive(Default)]
struct Sums {
    found: Option<u64>,
    hit: Option<u64>,
}

impl Sums {
    fn ratio(&self) -> Option<Ratio> {
        Some(Ratio {
            covered: self.hit?,
            total: self.found?,
        })
    }
}

struct IndexedFunction {
    line: u32,
    end_line: Option<u32>,
    /// The shortest of its names.
    name: Option<String>,
    count: u64,
}

impl Piece {
    fn take(&mut self, line: &str) -> Result<()> {
        if let (Some(fields), Some(section)) = (line.strip_prefix("DA:"), &mut self.section) {
            return section.add_line(fields);
        }
        if line.is_empty() || line.starts_with('#') {
            return Ok(());
        }
        if let Some(rest) = line.strip_prefix("end_of_record") {
            let section = self.section.take().context("end_of_record follows no SF")?;
            let (path, entry) = section.finish();
            let packed = Packed::of(path.into(), entry, &FORMAT)?;
            self.finished.push((self.context.clone(), packed));
            // `cat` joins files without a line end between them.
            return self.take_after_record(rest.trim_start_matches('\u{feff}'));
        }
        let record = split(line, b':').filter(|(tag, _)| is_tag(tag));
        let (tag, fields) = record.with_context(|| format!("{} is no record", quoted(line)))?;
        match (tag, &mut self.section) {
            ("TN", _) => self.context = Some(context_named(fields)),
            ("SF" | "KF", None) => self.section = Some(Section::of(fields)),
            ("SF" | "KF", Some(open)) => {
                bail!("no end_of_record closes {}", quoted(&open.path))
            }
            (_, Some(section)) => self.has_unknown_records |= !section.add(tag, fields)?,
            (_, None) => bail!("{tag} follows no SF"),
        }
        Ok(())
    }

    fn take_after_record(&mut self, rest: &str) -> Result<()> {
        match rest.is_empty() || recognises(rest) {
            true => self.take(rest),
            false => bail!("{} follows end_of_record", quoted(rest)),
        }
    }
}

fn is_tag(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_uppercase())
}

fn context_named(name: &str) -> Context {
    match name.trim() {
        "" => Context::Outside,
        name => Context::Test(name.into()),
    }
}

/// Quicker than `split_once` on texts this short.
#[inline]
fn split(text: &str, separator: u8) -> Option<(&str, &str)> {
    let index = text.bytes().position(|it| it == separator)?;
    Some((&text[..index], &text[index + 1..]))
}

/// The first field, and the others.
#[inline]
fn field(fields: &str) -> Result<(&str, &str)> {
    split(fields, b',').ok_or_else(|| missing_field(fields))
}

#[cold]
fn missing_field(fields: &str) -> anyhow::Error {
    anyhow!("a field is missing after {}", quoted(fields))
}

impl Section {
    fn of(path: &str) -> Self {
        Self {
            path: path.to_owned(),
            entry: Entry::with_branches_and_functions(),
            named_functions: Vec::new(),
            counts_by_name: HashMap::new(),
            indexed_functions: HashMap::new(),
            line_sums: Sums::default(),
            branch_sums: Sums::default(),
            function_sums: Sums::default(),
        }
    }

    /// Returns whether it knows the tag.
    fn add(&mut self, tag: &str, fields: &str) -> Result<bool> {
        let sum = || fields.trim_ascii().parse().ok();
        match tag {
            "BRDA" => self.add_branch(fields)?,
            "FN" => self.add_named_function(fields)?,
            "FNDA" => self.count_named_function(fields)?,
            "FNL" => self.add_indexed_function(fields)?,
            "FNA" => self.count_indexed_function(fields)?,
            "LF" => self.line_sums.found = sum(),
            "LH" => self.line_sums.hit = sum(),
            "BRF" => self.branch_sums.found = sum(),
            "BRH" => self.branch_sums.hit = sum(),
            "FNF" => self.function_sums.found = sum(),
            "FNH" => self.function_sums.hit = sum(),
            // The source's version, and MC/DC with its sums.
            "VER" | "MCDC" | "MCF" | "MCH" | "MRF" | "MRH" => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// `line,count[,checksum]`
    #[inline]
    fn add_line(&mut self, fields: &str) -> Result<()> {
        let (line, rest) = field(fields)?;
        let count = split(rest, b',').map_or(rest, |(count, _)| count);
        let counted = (numbers::line(line)?, numbers::count(count)?);
        self.entry.lines.push(counted);
        Ok(())
    }

    /// `line,[flags]block,branch,count`, where the branch is a number or any expression.
    fn add_branch(&mut self, fields: &str) -> Result<()> {
        let (line, rest) = field(fields)?;
        let (block, rest) = field(rest)?;
        let (branch, count) = rest.rsplit_once(',').context("BRDA lacks its count")?;
        let number = block.trim_start_matches(|it: char| it.is_ascii_alphabetic());
        let flags = &block[..block.len() - number.len()];
        // The user has marked it as unreachable, and lcov leaves it out of its figures.
        if flags.contains('U') {
            return Ok(());
        }
        let way = match branch.parse() {
            _ if flags.contains('e') => {
                Way::Named(format!("took exception branch {branch}").into())
            }
            Ok(number) => Way::Numbered(number),
            Err(_) => Way::Named(format!("took the branch `{branch}`").into()),
        };
        let count = if count == "-" {
            0
        } else {
            numbers::count(count)?
        };
        // Older versions of gcov give -1 for a block that they do not know.
        let block = number
            .parse::<i64>()
            .map_or_else(|_| numbers::whole(number), |it| Ok(it as u32))?;
        self.entry
            .add_branch(numbers::line(line)?, block, way, count);
        Ok(())
    }

    /// `line,[end,]name`, where the name may hold commas.
    fn add_named_function(&mut self, fields: &str) -> Result<()> {
        let (line, rest) = field(fields)?;
        let with_end = split(rest, b',').and_then(|(end, name)| Some((end.parse().ok()?, name)));
        let (end_line, name) = with_end.map_or((None, rest), |(end, name)| (Some(end), name));
        (self.named_functions).push((name.to_owned(), numbers::line(line)?, end_line));
        Ok(())
    }

    /// `count,name`
    fn count_named_function(&mut self, fields: &str) -> Result<()> {
        let (count, name) = field(fields)?;
        let count = numbers::count(count)?;
        (self.counts_by_name.entry(name.to_owned()).or_default()).push(count);
        Ok(())
    }

    /// `index,line[,end]`
    fn add_indexed_function(&mut self, fields: &str) -> Result<()> {
        let (index, rest) = field(fields)?;
        let (line, end) = split(rest, b',').map_or((rest, None), |(line, end)| (line, Some(end)));
        let function = IndexedFunction {
            line: numbers::line(line)?,
            end_line: end.map(numbers::line).transpose()?,
            name: None,
            count: 0,
        };
        (self.indexed_functions).insert(numbers::whole(index)?, function);
        Ok(())
    }

    /// `index,count,name`
    fn count_indexed_function(&mut self, fields: &str) -> Result<()> {
        let (index, rest) = field(fields)?;
        let (count, name) = field(rest)?;
        let function = self.indexed_functions.get_mut(&numbers::whole(index)?);
        let function = function.with_context(|| format!("no FNL has the index {index}"))?;
        function.count = function.count.saturating_add(numbers::count(count)?);
        let known = function.name.as_deref();
        if known.is_none_or(|it| (name.len(), name) < (it.len(), it)) {
            function.name = Some(name.to_owned());
        }
        Ok(())
    }

    fn finish(mut self) -> (String, Entry) {
        // Some tools give several functions one name, and list their counts in the same order.
        for (name, line, end_line) in self.named_functions.iter().rev() {
            let count = self.counts_by_name.get_mut(name).and_then(Vec::pop);
            (self.entry).add_function(name, *line, *end_line, count.unwrap_or(0));
        }
        for (name, line, end_line) in &self.named_functions {
            for count in self.counts_by_name.remove(name).into_iter().flatten() {
                self.entry.add_function(name, *line, *end_line, count);
            }
        }
        for function in self.indexed_functions.into_values() {
            if let Some(name) = &function.name {
                (self.entry).add_function(name, function.line, function.end_line, function.count);
            }
        }
        // `llvm-cov export -summary-only` gives nothing but the sums.
        let lines = self.line_sums.ratio().filter(|it| it.total > 0);
        if self.entry.lines.is_empty() && lines.is_some() {
            self.entry.summary = Some(Totals {
                lines,
                branches: self.branch_sums.ratio(),
                functions: self.function_sums.ratio(),
                ..Totals::default()
            });
        }
        (self.path, self.entry)
    }
}
