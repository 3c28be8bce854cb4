//! Clover's XML, and what PHPUnit and Istanbul make of it.

use anyhow::{Result, bail};
use covlens_model::{Ratio, Totals, Way};

use crate::entry::Entry;
use crate::format::Reader;
use crate::syntax::xml::{self, Element, Opening, Step};
use crate::syntax::{Input, numbers};
use crate::{Context, Format, Kind, Report};

pub const FORMAT: Format = Format {
    name: "clover",
    kind: Kind::Coverage,
    reader: Reader::Xml { recognises, read },
};

fn recognises(opening: &Opening) -> bool {
    opening.root == "coverage" && ["project", "testproject"].contains(&&*opening.first_child)
}

#[derive(Default)]
struct Reading {
    is_in_tests: bool,
    file: Option<File>,
}

struct File {
    path: String,
    entry: Entry,
    metrics: Totals,
    /// The line of the last `cond`, and how many came before it there.
    last_decision: (u32, u32),
}

fn read(input: &mut Input, report: &mut Report) -> Result<()> {
    report.has_counts = true;
    let mut reading = Reading::default();
    xml::walk(input, |step| {
        match step {
            Step::Open(element) => reading.open(&element, report)?,
            Step::Close {
                name: "testproject",
                ..
            } => reading.is_in_tests = false,
            Step::Close { name: "file", .. } => {
                if let Some(file) = reading.file.take() {
                    file.add_to(report)?;
                }
            }
            Step::Close { .. } => {}
        }
        Ok(())
    })
}

impl Reading {
    fn open(&mut self, element: &Element, report: &mut Report) -> Result<()> {
        match (element.parent, element.name, &mut self.file) {
            (_, "testproject", _) => self.is_in_tests = true,
            (_, "file", _) if !self.is_in_tests => {
                let [path, name] = element.attributes(["path", "name"])?;
                let path = path.filter(|it| !it.trim().is_empty());
                self.file = Some(File {
                    path: element.require("name", path.or(name))?.into_owned(),
                    entry: Entry::with_branches_and_functions(),
                    metrics: Totals::default(),
                    last_decision: (0, 0),
                });
            }
            ("file", "metrics", Some(file)) => file.metrics = metrics(element)?,
            ("file", "line", Some(file)) => file.add_line(element, report)?,
            _ => {}
        }
        Ok(())
    }
}

impl File {
    fn add_line(&mut self, element: &Element, report: &mut Report) -> Result<()> {
        let names = [
            "num",
            "type",
            "name",
            "signature",
            "count",
            "truecount",
            "falsecount",
        ];
        let [line, kind, name, signature, counts @ ..] = element.attributes(names)?;
        let line = numbers::line(&element.require("num", line)?)?;
        let [count, if_true, if_false] =
            counts.map(|it| it.map(|it| numbers::count(&it)).transpose());
        let (count, if_true, if_false) = (count?, if_true?.unwrap_or(0), if_false?.unwrap_or(0));
        match (kind.as_deref(), count) {
            // Only Istanbul gives a `cond` a count, and then the others count branches, not runs.
            (Some("cond"), Some(_)) => {
                let number = |count: u64| u32::try_from(count).unwrap_or(u32::MAX);
                let fraction = (number(if_true), number(if_true.saturating_add(if_false)));
                self.entry.add_counted_branches(report, line, fraction)?;
            }
            (Some("cond"), None) => self.add_decision(line, if_true, if_false),
            (_, None) => bail!("<line> lacks `count`"),
            (Some("method"), Some(count)) => {
                let name = name.or(signature).unwrap_or("(method)".into());
                (self.entry).add_function(&name, line, None, count);
            }
            _ => {}
        }
        // A decision shares its line with a statement, whose count is the line's.
        let has_run = if_true > 0 || if_false > 0;
        self.entry
            .lines
            .push((line, count.unwrap_or(has_run.into())));
        Ok(())
    }

    fn add_decision(&mut self, line: u32, if_true: u64, if_false: u64) {
        let (last_line, earlier) = self.last_decision;
        let number = if last_line == line { earlier + 1 } else { 0 };
        self.last_decision = (line, number);
        for (way, count) in [("true", if_true), ("false", if_false)] {
            (self.entry).add_branch(line, number, Way::Named(way.into()), count);
        }
    }

    fn add_to(mut self, report: &mut Report) -> Result<()> {
        let lines = &mut self.entry.lines;
        // The records of one line tell of the same runs, so their counts do not add up.
        lines.sort_unstable_by(|a, b| b.cmp(a));
        lines.dedup_by_key(|(line, _)| *line);
        let has_code = self.metrics.statements.is_some_and(|it| it.total > 0);
        self.entry.summary = (lines.is_empty() && has_code).then_some(self.metrics);
        report.add(self.path, Context::Outside, self.entry)
    }
}

fn metrics(element: &Element) -> Result<Totals> {
    let ratio = |name: &str| {
        let [covered, total] = element.attributes([&format!("covered{name}"), name])?;
        let both = covered.zip(total).map(|(covered, total)| {
            anyhow::Ok(Ratio {
                covered: numbers::count(&covered)?,
                total: numbers::count(&total)?,
            })
        });
        both.transpose()
    };
    Ok(Totals {
        statements: ratio("statements")?,
        branches: ratio("conditionals")?,
        functions: ratio("methods")?,
        ..Totals::default()
    })
}
