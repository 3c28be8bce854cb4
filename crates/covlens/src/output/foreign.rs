//! Prints a report in another tool's format.

use std::io::{self, BufWriter, IsTerminal, Write};

use anyhow::{Context, Result};
use covlens_engine::{Project, Sources, WrittenFormat};
use covlens_model::Record;

use super::report::Report;
use super::terminal;

pub fn print(
    project: &Project,
    record: (&Record, Option<&Sources>),
    report: &Report,
    format: WrittenFormat,
) -> Result<()> {
    let files = Vec::from_iter(report.files.iter().map(|it| &it.coverage));
    let write = |output: &mut dyn Write| {
        covlens_engine::write_report(
            project,
            record,
            (&files, &report.listed_tests),
            format,
            output,
        )
    };
    let outcome = if io::stdout().is_terminal() {
        let mut bytes = Vec::new();
        let outcome = write(&mut bytes);
        terminal::print_verbatim(&bytes)?;
        outcome
    } else {
        write(&mut BufWriter::new(io::stdout().lock()))
    };
    let warnings = match outcome {
        Err(error) if is_closed_pipe(&error) => return Ok(()),
        outcome => outcome.context("cannot write the report")?,
    };
    for warning in warnings {
        terminal::warn(&terminal::inert(&warning));
    }
    Ok(())
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let error = error.downcast_ref::<io::Error>();
    error.is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe)
}
