//! Cobertura's XML, which coverage.py, Coverlet, gcovr and many others write.

use anyhow::{Context as _, Result};

use crate::entry::Entry;
use crate::format::Reader;
use crate::syntax::xml::{self, Element, Opening, Step};
use crate::syntax::{Input, numbers, quoted};
use crate::{Context, Format, Kind, Report};

pub const FORMAT: Format = Format {
    name: "cobertura",
    kind: Kind::Coverage,
    reader: Reader::Xml { recognises, read },
};

fn recognises(opening: &Opening) -> bool {
    let children = ["sources", "packages", "package", ""];
    opening.root == "coverage" && children.contains(&&*opening.first_child)
}

const UNCOUNTED_BRANCHES: &str =
    "it does not say how many branches some lines have, so those branches are left out";

struct Class {
    path: String,
    name: String,
    entry: Entry,
    /// Those of its methods, which count only if it lists none of its own.
    method_lines: Entry,
    method: Option<Method>,
    last_line_has_branches: bool,
}

struct Method {
    name: String,
    /// The first line with its count, and the last line.
    extent: Option<((u32, u64), u32)>,
    has_run: bool,
}

fn read(input: &mut Input, report: &mut Report) -> Result<()> {
    report.has_counts = true;
    let mut class: Option<Class> = None;
    xml::walk(input, |step| {
        match (step, &mut class) {
            (Step::Open(element), Some(class)) => class.add(&element, report)?,
            (Step::Open(element), None) if element.name == "class" => {
                class = Some(Class::opened_by(&element)?);
            }
            (Step::Close { name: "method", .. }, Some(class)) => class.close_method(),
            (Step::Close { name: "class", .. }, _) => {
                if let Some(class) = class.take() {
                    class.add_to(report)?;
                }
            }
            (
                Step::Close {
                    name: "source",
                    text,
                },
                None,
            ) => {
                report.roots.push(text.trim().to_owned());
            }
            _ => {}
        }
        Ok(())
    })
}

impl Class {
    fn opened_by(element: &Element) -> Result<Self> {
        let [path, name] = element.attributes(["filename", "name"])?;
        Ok(Self {
            path: element.require("filename", path)?.into_owned(),
            name: name.unwrap_or_default().into_owned(),
            entry: Entry::with_branches_and_functions(),
            method_lines: Entry::with_branches_and_functions(),
            method: None,
            last_line_has_branches: false,
        })
    }

    fn add(&mut self, element: &Element, report: &mut Report) -> Result<()> {
        match element.name {
            "line" => self.add_line(element, report)?,
            // Each tool means something else by one, so they cannot stand in for the line's count.
            "condition" if !self.last_line_has_branches => report.warn(UNCOUNTED_BRANCHES),
            "method" => {
                self.method = Some(Method {
                    name: element.required("name")?.into_owned(),
                    extent: None,
                    has_run: false,
                });
            }
            _ => {}
        }
        Ok(())
    }

    fn add_line(&mut self, element: &Element, report: &mut Report) -> Result<()> {
        let [line, count, branches] =
            element.attributes(["number", "hits", "condition-coverage"])?;
        let line = numbers::line(&element.require("number", line)?)?;
        let count = numbers::count(&element.require("hits", count)?)?;
        let entry = match &mut self.method {
            None => &mut self.entry,
            Some(_) if line == 0 => &mut self.method_lines,
            Some(method) => {
                let (first, last) = method.extent.unwrap_or(((line, count), line));
                method.extent = Some((first.min((line, count)), last.max(line)));
                method.has_run |= count > 0;
                &mut self.method_lines
            }
        };
        entry.lines.push((line, count));
        let fraction = branches.as_deref().map(fraction).transpose()?.flatten();
        self.last_line_has_branches = fraction.is_some();
        match fraction {
            Some(fraction) => entry.add_counted_branches(report, line, fraction),
            None => Ok(()),
        }
    }

    fn close_method(&mut self) {
        let Some(Method {
            name,
            extent: Some(((line, count), last)),
            has_run,
        }) = self.method.take()
        else {
            return;
        };
        // A method of one line is all that some tools list, however long it is.
        let end_line = (last > line).then_some(last);
        let name = self.qualified(&name);
        (self.entry).add_function(&name, line, end_line, count.max(has_run.into()));
    }

    /// Only `<init>`, `.ctor` and their like get the class, since that may be just the file's name.
    fn qualified(&self, method: &str) -> String {
        let is_constructor = method.starts_with(['<', '.']);
        let class = self.name.rsplit(['.', '/']).next();
        match class.filter(|_| is_constructor) {
            Some(class) => format!("{class}.{}", method.trim_start_matches('.')),
            None => method.to_owned(),
        }
    }

    fn add_to(mut self, report: &mut Report) -> Result<()> {
        if self.entry.lines.is_empty() {
            self.entry.lines = self.method_lines.lines;
            self.entry.branches = self.method_lines.branches;
        }
        report.add(self.path, Context::Outside, self.entry)
    }
}

/// The `(1/2)` of `50% (1/2)`. Some tools give only the percentage, which tells no count.
fn fraction(text: &str) -> Result<Option<(u32, u32)>> {
    let Some((_, rest)) = text.split_once('(') else {
        return Ok(None);
    };
    let parts = rest
        .trim_end()
        .strip_suffix(')')
        .and_then(|it| it.split_once('/'));
    let (taken, total) =
        parts.with_context(|| format!("{} is not like `50% (1/2)`", quoted(text)))?;
    Ok(Some((numbers::whole(taken)?, numbers::whole(total)?)))
}
