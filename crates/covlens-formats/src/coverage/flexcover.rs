//! FlexCover's reports (.cvr), and its lists of what was instrumented (.cvm), for ActionScript.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result};
use covlens_model::Way;

use crate::entry::Entry;
use crate::format::Reader;
use crate::syntax::xml::{self, Step};
use crate::syntax::{Input, numbers, quoted};
use crate::{Context, Format, Kind, Report};

pub const REPORT: Format = Format {
    name: "flexcover",
    kind: Kind::Coverage,
    reader: Reader::Xml {
        recognises: |opening| opening.root == "applicationCoverage",
        read: read_report,
    },
};

pub const METADATA: Format = Format {
    name: REPORT.name,
    kind: Kind::Coverage,
    reader: Reader::Text {
        recognises: recognises_metadata,
        read: read_metadata,
    },
};

/// The functions of each file. Both forms are collected here, so that they name everything alike.
#[derive(Default)]
pub(super) struct Files(BTreeMap<String, BTreeMap<String, Function>>);

#[derive(Default)]
struct Function {
    lines: Vec<(u32, u64)>,
    branches: Vec<(Branch, u64)>,
}

enum Element {
    Line(u32),
    Branch(Branch),
}

#[derive(Clone, Copy)]
struct Branch {
    place: Place,
    is_true: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    line: u32,
    /// For MXML, in the ActionScript that was generated from it.
    compiled_line: u32,
    column: u32,
}

fn read_report(input: &mut Input, report: &mut Report) -> Result<()> {
    report.has_counts = true;
    let mut files = Files::default();
    let (mut path, mut class, mut function) = (String::new(), String::new(), String::new());
    xml::walk(input, |step| {
        let Step::Open(element) = step else {
            return Ok(());
        };
        match (element.parent, element.name) {
            (_, "class") => {
                class = element.required("name")?.into_owned();
                let [pathname] = element.attributes(["pathname"])?;
                path = pathname.unwrap_or_default().into_owned();
            }
            ("class", "function") => function = qualified(&class, &element.required("name")?),
            ("function", "line" | "branch") => {
                let parsed = Element::parse(&element.required("name")?)?;
                let count = numbers::count(&element.required("count")?)?;
                files.add(&path, &function, parsed, count);
            }
            _ => {}
        }
        Ok(())
    })?;
    files.add_to(report)
}

fn recognises_metadata(start: &str) -> bool {
    let first = start.lines().next().and_then(|it| it.split_once(';'));
    first.is_some_and(|(record, _)| !record.contains(' ') && parse_record(record).is_ok())
}

fn read_metadata(input: &mut Input, report: &mut Report) -> Result<()> {
    // Its zeros are true counts, and must not devalue those of a report imported with it.
    report.has_counts = true;
    let mut files = Files::default();
    let mut path: Option<String> = None;
    input.for_each_line(|line| {
        let mut record = line.trim();
        if let Some((start, new_path)) = record.split_once(';') {
            (record, path) = (start, Some(new_path.to_owned()));
        }
        if !record.is_empty() {
            let path = path.as_deref().context("no file has been named yet")?;
            files.add_record(path, record, 0)?;
            report
                .keys
                .listed
                .push((path.to_owned(), record.to_owned()));
        }
        Ok(())
    })?;
    files.add_to(report)
}

/// `[package:]class/function@element`, or `[package:]function@element` outside a class.
fn parse_record(record: &str) -> Result<(String, Element)> {
    let parts = record.rsplit_once('@');
    let (name, element) =
        parts.with_context(|| format!("{} is not of the form FUNCTION@LINE", quoted(record)))?;
    let (owner, function) = name.split_once('/').unzip();
    let owner = owner.unwrap_or(name);
    let class = owner.split_once(':').map_or(owner, |(_, class)| class);
    let function = qualified(class, function.unwrap_or(class));
    Ok((function, Element::parse(element)?))
}

/// A report files a function that has no class under its own name, like a constructor.
fn qualified(class: &str, function: &str) -> String {
    let mut accesses = ["private:", "protected:"].iter();
    let function = (accesses.find_map(|it| function.strip_prefix(it))).unwrap_or(function);
    match function == class {
        true => class.to_owned(),
        false => format!("{class}.{function}"),
    }
}

impl Element {
    /// `line`, or a sign and `[line#]compiled_line.column`.
    fn parse(name: &str) -> Result<Self> {
        let Some(place) = name.strip_prefix(['+', '-']) else {
            return numbers::whole(name).map(Self::Line);
        };
        let parts = place.split_once('.');
        let (lines, column) =
            parts.with_context(|| format!("the branch {} has no column", quoted(name)))?;
        let (line, compiled_line) = lines.split_once('#').unwrap_or((lines, lines));
        Ok(Self::Branch(Branch {
            place: Place {
                line: numbers::whole(line)?,
                compiled_line: numbers::whole(compiled_line)?,
                column: numbers::whole(column)?,
            },
            is_true: name.starts_with('+'),
        }))
    }
}

impl Files {
    pub(super) fn add_record(&mut self, path: &str, record: &str, count: u64) -> Result<()> {
        let (function, element) = parse_record(record)?;
        self.add(path, &function, element, count);
        Ok(())
    }

    fn add(&mut self, path: &str, function: &str, element: Element, count: u64) {
        let functions = self.0.entry(without_placeholder(path).to_owned());
        let function = functions.or_default().entry(function.to_owned());
        let function = function.or_default();
        match element {
            Element::Line(line) => function.lines.push((line, count)),
            Element::Branch(branch) => function.branches.push((branch, count)),
        }
    }

    pub(super) fn add_to(mut self, report: &mut Report) -> Result<()> {
        if self.0.remove("").is_some() {
            report.warn("it has classes without a path, which are left out");
        }
        for (path, functions) in self.0 {
            let added = report.add(&path, Context::Outside, entry_of(&functions));
            added.with_context(|| format!("in {path:?}"))?;
        }
        Ok(())
    }
}

/// Such as `[project.dir]/`.
fn without_placeholder(path: &str) -> &str {
    let rest = path.strip_prefix('[').and_then(|it| it.split_once(']'));
    (rest.and_then(|(_, rest)| rest.strip_prefix(['/', '\\']))).unwrap_or(path)
}

fn entry_of(functions: &BTreeMap<String, Function>) -> Entry {
    let mut entry = Entry::with_branches_and_functions();
    for (name, function) in functions {
        entry.lines.extend(&function.lines);
        function.add_to(&mut entry, name);
    }
    let mut branches = Vec::from_iter(functions.values().flat_map(|it| &it.branches));
    branches.sort_by_key(|(it, _)| it.place);
    for on_line in branches.chunk_by(|(a, _), (b, _)| a.place.line == b.place.line) {
        for (ordinal, ways) in (0..).zip(on_line.chunk_by(|(a, _), (b, _)| a.place == b.place)) {
            // The start of a function counts as a branch that has no other way.
            let is_choice = ways.iter().any(|(it, _)| !it.is_true);
            for (branch, count) in ways {
                let name = match branch.is_true {
                    true if is_choice => "true",
                    true => "entered",
                    false => "false",
                };
                entry.add_branch(branch.place.line, ordinal, Way::Named(name.into()), *count);
            }
        }
    }
    entry
}

impl Function {
    /// Its first branch is its start. A constructor's lines take in the fields above it.
    fn add_to(&self, entry: &mut Entry, name: &str) {
        let first_branch = self.branches.iter().min_by_key(|(it, _)| it.place);
        let start = first_branch.map(|(it, count)| (it.place.line, *count));
        if let Some((line, count)) = start.or(self.lines.iter().min().copied()) {
            let end_line = self.lines.iter().map(|(line, _)| *line).max();
            let has_run = self.lines.iter().any(|(_, count)| *count > 0);
            entry.add_function(name, line, end_line, count.max(has_run.into()));
        }
    }
}
