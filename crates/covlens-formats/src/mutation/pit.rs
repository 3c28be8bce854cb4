//! PIT's mutations.xml.

use std::collections::HashMap;
use std::mem;

use anyhow::{Context, Result, bail};
use covlens_model::{MutantStatus, ReportedMutant};

use super::files::{MutantsByPath, checked_line};
use crate::format::Reader;
use crate::syntax::xml::{self, Opening, Step};
use crate::syntax::{Input, numbers, quoted};
use crate::{Format, Kind, PathStyle, Report};

pub const FORMAT: Format = Format {
    name: "pit",
    kind: Kind::Mutation,
    reader: Reader::Xml { recognises, read },
};

fn recognises(opening: &Opening) -> bool {
    opening.root == "mutations" && ["mutation", ""].contains(&&*opening.first_child)
}

#[derive(Default)]
struct Mutation {
    status: MutantStatus,
    reason: Option<&'static str>,
    /// The texts of the elements in it, by name. Of a list's items, the first.
    fields: HashMap<String, String>,
}

fn read(input: &mut Input, report: &mut Report) -> Result<()> {
    report.path_style = PathStyle::Package;
    let mut files = MutantsByPath::default();
    let mut mutation = Mutation::default();
    xml::walk(input, |step| {
        match step {
            Step::Open(element) if element.name == "mutation" => {
                mutation = Mutation::with_status(&element.required("status")?)?;
            }
            Step::Open(_) => {}
            Step::Close {
                name: "mutation", ..
            } => {
                let mutation = mem::take(&mut mutation);
                files.add(mutation.path()?, mutation.reported(report)?);
            }
            Step::Close { name, text, .. } => {
                let field = mutation.fields.entry(name.to_owned());
                field.or_insert_with(|| text.trim().to_owned());
            }
        }
        Ok(())
    })?;
    files.add_to(report, language_of);
    Ok(())
}

impl Mutation {
    /// A mutant that was tried counts on the same side as in PIT's own score. The reason keeps
    /// what really became of it.
    fn with_status(name: &str) -> Result<Self> {
        use MutantStatus::{Killed, NoCoverage, Pending, Survived, Timeout};
        let (status, reason) = match name {
            "KILLED" => (Killed, None),
            "TIMED_OUT" => (Timeout, None),
            "SURVIVED" => (Survived, None),
            "NO_COVERAGE" => (NoCoverage, None),
            "MEMORY_ERROR" => (Killed, Some("MEMORY_ERROR: the JVM ran out of memory")),
            "RUN_ERROR" => (Killed, Some("RUN_ERROR: its run broke down")),
            "NON_VIABLE" => (Killed, Some("NON_VIABLE: the JVM could not load it")),
            "EQUIVALENT" => (Killed, Some("EQUIVALENT: it behaves like the original")),
            "NOT_STARTED" => (Pending, Some("NOT_STARTED: it was never run")),
            "STARTED" => (Pending, Some("STARTED: its run did not finish")),
            _ => bail!("the status {} is unknown", quoted(name)),
        };
        Ok(Self {
            status,
            reason,
            fields: HashMap::new(),
        })
    }

    fn field(&self, name: &str) -> Option<&str> {
        let text = self.fields.get(name).map(String::as_str);
        text.filter(|it| !it.is_empty())
    }

    fn required(&self, name: &str) -> Result<&str> {
        let text = self.field(name);
        text.with_context(|| format!("<mutation> lacks <{name}>"))
    }

    fn path(&self) -> Result<String> {
        let file = self.required("sourceFile")?;
        Ok(match self.required("mutatedClass")?.rsplit_once('.') {
            Some((package, _)) => format!("{}/{file}", package.replace('.', "/")),
            None => file.to_owned(),
        })
    }

    fn reported(&self, report: &mut Report) -> Result<ReportedMutant> {
        let line = numbers::whole(self.required("lineNumber")?)?;
        let mutator = short_name(self.required("mutator")?);
        let mut killed_by = self.tests("killingTests");
        killed_by.extend(self.field("killingTest").map(str::to_owned));
        Ok(ReportedMutant {
            line: checked_line(line, report)?,
            mutator: mutator.to_owned(),
            description: self.field("description").map(str::to_owned),
            status: self.status,
            id: self.id(mutator),
            reason: self.reason.map(str::to_owned),
            killed_by,
            covered_by: self.covering_tests(),
            ..ReportedMutant::default()
        })
    }

    /// PIT knows a mutant by its method, its instruction and its mutator.
    fn id(&self, mutator: &str) -> Option<String> {
        let (class, method) = (self.field("mutatedClass")?, self.field("mutatedMethod")?);
        let signature = self.field("methodDescription").unwrap_or("");
        let index = self.field("index")?;
        Some(format!("{class}.{method}{signature}:{index}:{mutator}"))
    }

    /// Only the full mutation matrix tells.
    fn covering_tests(&self) -> Vec<String> {
        match self.field("coveringTests") {
            Some(_) => self.tests("coveringTests"),
            None => [self.tests("killingTests"), self.tests("succeedingTests")].concat(),
        }
    }

    fn tests(&self, name: &str) -> Vec<String> {
        let tests = self.field(name).unwrap_or("").split('|').map(str::trim);
        let tests = tests.filter(|it| !it.is_empty());
        tests.map(str::to_owned).collect()
    }
}

fn short_name(mutator: &str) -> &str {
    let class = mutator.rsplit('.').next().unwrap_or(mutator);
    let short = class.strip_suffix("Mutator").filter(|it| !it.is_empty());
    short.unwrap_or(class)
}

fn language_of(path: &str) -> &str {
    match path.rsplit('.').next() {
        Some("kt" | "kts") => "kotlin",
        Some("scala") => "scala",
        Some("groovy") => "groovy",
        _ => "java",
    }
}
