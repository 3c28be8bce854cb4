//! LCOV's tracefile, with only the records that versions 1 and 2 both read.

use std::io::{self, Write};

use super::listing::{Function, Listing, nearest_line};
use super::omissions::LINE_BREAK_IN_PATH;
use super::{Omissions, Subject};

pub fn write(subject: &Subject, out: &mut dyn Write, omissions: &mut Omissions) -> io::Result<()> {
    for coverage in subject.files {
        let Some(listing) = Listing::of(coverage, omissions) else {
            continue;
        };
        let path = &listing.file.path;
        if path.as_str().contains(['\n', '\r']) {
            omissions.add(LINE_BREAK_IN_PATH, path);
            continue;
        }
        writeln!(out, "TN:\nSF:{path}")?;
        write_functions(&listing, out)?;
        write_branches(&listing, out)?;
        write_lines(&listing, out)?;
        writeln!(out, "end_of_record")?;
    }
    Ok(())
}

fn write_functions(listing: &Listing, out: &mut dyn Write) -> io::Result<()> {
    let names = listing.unique_function_names(as_field);
    for (function, name) in listing.functions.iter().zip(&names) {
        writeln!(out, "FN:{},{name}", listed_line(listing, function))?;
    }
    for (function, name) in listing.functions.iter().zip(&names) {
        writeln!(out, "FNDA:{},{name}", function.count)?;
    }
    let ratio = listing.function_ratio();
    writeln!(out, "FNF:{}\nFNH:{}", ratio.total, ratio.covered)
}

/// genhtml 2.3 refuses a function that starts on a line with no count, as most do in Go.
fn listed_line(listing: &Listing, function: &Function) -> u32 {
    let next = listing.lines.range(function.line..).next();
    let within = next.filter(|&(&line, _)| function.span.touches_line(line));
    within.map_or_else(
        || nearest_line(&listing.lines, function.line),
        |(&line, _)| line,
    )
}

/// Version 1 ends a name at a comma, and readers trim their lines.
fn as_field(name: &str) -> String {
    let name = name.replace(',', ";").replace(char::is_control, " ");
    match name.trim() {
        "" => "<unnamed>".to_owned(),
        name => name.to_owned(),
    }
}

fn write_branches(listing: &Listing, out: &mut dyn Write) -> io::Result<()> {
    for decisions in listing.decisions.chunk_by(|a, b| a.line == b.line) {
        for (block, decision) in decisions.iter().enumerate() {
            let line = decision.line;
            let was_evaluated = decision.arms.iter().any(|&count| count > 0);
            for (arm, count) in decision.arms.iter().enumerate() {
                match was_evaluated {
                    true => writeln!(out, "BRDA:{line},{block},{arm},{count}")?,
                    false => writeln!(out, "BRDA:{line},{block},{arm},-")?,
                }
            }
        }
    }
    let ratio = listing.branch_ratio();
    writeln!(out, "BRF:{}\nBRH:{}", ratio.total, ratio.covered)
}

fn write_lines(listing: &Listing, out: &mut dyn Write) -> io::Result<()> {
    for (line, count) in &listing.lines {
        writeln!(out, "DA:{line},{count}")?;
    }
    let ratio = listing.line_ratio();
    writeln!(out, "LF:{}\nLH:{}", ratio.total, ratio.covered)
}
