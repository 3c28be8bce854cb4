//! JaCoCo's XML, as its report.dtd describes it. Kover and Pester write it too.

use std::collections::BTreeMap;

use anyhow::Result;
use covlens_model::{Ratio, Totals};

use crate::entry::Entry;
use crate::format::Reader;
use crate::syntax::xml::{self, Element, Opening, Step};
use crate::syntax::{Input, numbers};
use crate::{Context, Format, Kind, PathStyle, Report, ReportedPath};

pub const FORMAT: Format = Format {
    name: "jacoco",
    kind: Kind::Coverage,
    reader: Reader::Xml { recognises, read },
};

fn recognises(opening: &Opening) -> bool {
    let children = ["sessioninfo", "group", "package", "counter", ""];
    opening.root == "report" && children.contains(&&*opening.first_child)
}

const NO_DEBUG_INFORMATION: &str =
    "it has classes that were compiled without debug information, which are left out";

#[derive(Default)]
struct Reading {
    groups: Vec<String>,
    package: String,
    /// Of the package, since its classes and source files may come in either order.
    methods: Vec<Method>,
    sources: BTreeMap<String, Source>,
    class: Class,
    source_name: String,
}

#[derive(Default)]
struct Class {
    name: String,
    source_name: Option<String>,
}

struct Method {
    name: String,
    line: u32,
    /// Old reports do not name it, and then this is the name of the outermost class.
    source_name: String,
    has_run: bool,
}

struct Source {
    entry: Entry,
    counters: Totals,
}

fn read(input: &mut Input, report: &mut Report) -> Result<()> {
    report.path_style = PathStyle::Package;
    let mut reading = Reading::default();
    xml::walk(input, |step| match step {
        Step::Open(element) => reading.open(&element, report),
        Step::Close {
            name: "package", ..
        } => reading.close_package(report),
        Step::Close { name: "group", .. } => {
            reading.groups.pop();
            Ok(())
        }
        Step::Close { .. } => Ok(()),
    })
}

impl Reading {
    fn open(&mut self, element: &Element, report: &mut Report) -> Result<()> {
        let name = || element.required("name").map(String::from);
        match (element.parent, element.name) {
            (_, "group") => self.groups.push(name()?),
            (_, "package") => self.package = name()?,
            (_, "class") => {
                let [source_name] = element.attributes(["sourcefilename"])?;
                self.class = Class {
                    name: name()?,
                    source_name: source_name.map(String::from),
                };
            }
            (_, "method") => self.add_method(element)?,
            ("method", "counter") => {
                let covered = counter(element)?.covered;
                if let Some(method) = self.methods.last_mut() {
                    method.has_run |= covered > 0;
                }
            }
            (_, "sourcefile") => {
                self.source_name = name()?;
                self.source();
            }
            ("sourcefile", "line") => add_line(element, &mut self.source().entry, report)?,
            ("sourcefile", "counter") => add_counter(element, &mut self.source().counters)?,
            _ => {}
        }
        Ok(())
    }

    fn source(&mut self) -> &mut Source {
        let source = self.sources.entry(self.source_name.clone());
        source.or_insert_with(|| Source {
            entry: Entry::with_branches_and_functions(),
            counters: Totals::default(),
        })
    }

    fn add_method(&mut self, element: &Element) -> Result<()> {
        let [name, line] = element.attributes(["name", "line"])?;
        let class = self.class.name.rsplit('/').next().unwrap_or_default();
        let outermost = class.split('$').next().unwrap_or_default();
        self.methods.push(Method {
            name: format!("{class}.{}", element.require("name", name)?),
            line: line.map_or(Ok(0), |it| numbers::line(&it))?,
            source_name: (self.class.source_name.as_deref().unwrap_or(outermost)).to_owned(),
            has_run: false,
        });
        Ok(())
    }

    fn close_package(&mut self, report: &mut Report) -> Result<()> {
        let mut sources = std::mem::take(&mut self.sources);
        for method in self.methods.drain(..) {
            match (source_of(&method, &mut sources), method.line) {
                (None, 0) => report.warn(NO_DEBUG_INFORMATION),
                (None, _) | (_, 0) => {}
                (Some(source), line) => {
                    (source.entry).add_function(&method.name, line, None, method.has_run.into());
                }
            }
        }
        for (name, source) in sources {
            let (mut entry, counters) = (source.entry, source.counters);
            // Classes that were compiled without line numbers have only counters.
            let has_code = counters
                .functions
                .or(counters.lines)
                .is_some_and(|it| it.total > 0);
            entry.summary = (entry.lines.is_empty() && has_code).then_some(counters);
            let path = ReportedPath {
                path: path_in(&self.package, &name),
                module: self.groups.last().cloned(),
            };
            report.add(path, Context::Outside, entry)?;
        }
        Ok(())
    }
}

fn source_of<'a>(
    method: &Method,
    sources: &'a mut BTreeMap<String, Source>,
) -> Option<&'a mut Source> {
    let name = &method.source_name;
    let (found, source) = sources.range_mut(name.clone()..).next()?;
    let rest = found.strip_prefix(name)?;
    (rest.is_empty() || rest.starts_with('.')).then_some(source)
}

/// Pester's names may repeat the last folders of the package.
fn path_in(package: &str, name: &str) -> String {
    let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
    match package {
        "" => name.to_owned(),
        _ if package == folder || package.ends_with(&format!("/{folder}")) => {
            format!("{package}/{file}")
        }
        _ => format!("{package}/{name}"),
    }
}

fn add_line(element: &Element, entry: &mut Entry, report: &mut Report) -> Result<()> {
    let [line, others @ ..] = element.attributes(["nr", "ci", "cb", "mb"])?;
    let line = numbers::line(&element.require("nr", line)?)?;
    let [instructions, taken, missed] = others.map(|it| it.map_or(Ok(0), |it| numbers::whole(&it)));
    entry.lines.push((line, u64::from(instructions? > 0)));
    let taken = taken?;
    entry.add_counted_branches(report, line, (taken, taken.saturating_add(missed?)))
}

fn add_counter(element: &Element, totals: &mut Totals) -> Result<()> {
    let measure = match &*element.required("type")? {
        "LINE" => &mut totals.lines,
        "BRANCH" => &mut totals.branches,
        "METHOD" => &mut totals.functions,
        _ => return Ok(()),
    };
    *measure = Some(counter(element)?);
    Ok(())
}

/// The DTD makes zero the default of both numbers.
fn counter(element: &Element) -> Result<Ratio> {
    let counts = element.attributes(["covered", "missed"])?;
    let [covered, missed] = counts.map(|it| it.map_or(Ok(0), |it| numbers::count(&it)));
    let covered = covered?;
    let total = covered.saturating_add(missed?);
    Ok(Ratio { covered, total })
}
