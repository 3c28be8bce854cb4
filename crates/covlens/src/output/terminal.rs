//! Standard output and standard error. `anstream` strips colour where it is not wanted.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use covlens_analysis::words::text::is_deceptive;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const FAIR: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Users' text, with its control characters made visible so that they cannot drive the terminal.
pub fn inert(text: &str) -> String {
    let mut inert = String::with_capacity(text.len());
    for character in text.chars() {
        match is_deceptive(character) {
            true => inert.extend(character.escape_default()),
            false => inert.push(character),
        }
    }
    inert
}

pub fn print(text: &str) -> Result<()> {
    write_out(anstream::stdout().lock(), text.as_bytes())
}

/// For what another program must get byte for byte. Only a terminal gets it made inert.
pub fn print_verbatim(bytes: &[u8]) -> Result<()> {
    if !io::stdout().is_terminal() {
        return write_out(io::stdout().lock(), bytes);
    }
    let text = String::from_utf8_lossy(bytes);
    print(&String::from_iter(
        text.lines().map(|line| inert(line) + "\n"),
    ))
}

fn write_out(mut output: impl Write, bytes: &[u8]) -> Result<()> {
    match output.write_all(bytes).and_then(|()| output.flush()) {
        // The reader, such as `head`, has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

pub fn inform(text: &str) {
    tell("", text);
}

pub fn warn(text: &str) {
    tell(&styled(FAIR, "warning: "), text);
}

pub fn error(text: &str) {
    tell(&styled(BAD, "error: "), text);
}

fn tell(kind: &str, text: &str) {
    let lines: Vec<String> = text.lines().map(inert).collect();
    let name = styled(STRONG, "covlens:");
    // With standard error closed there is nobody left to tell.
    writeln!(anstream::stderr(), "{name} {kind}{}", lines.join("\n")).ok();
}
