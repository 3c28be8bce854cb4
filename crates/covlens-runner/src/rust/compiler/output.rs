//! One run of rustc, and what it says in JSON.

use std::io::{self, Write};
use std::ops::Range;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::invocation::Invocation;

pub struct Output {
    pub status: i32,
    pub process_id: u32,
    lines: Vec<(String, Option<Diagnostic>)>,
}

#[derive(Deserialize)]
pub struct Diagnostic {
    pub message: String,
    level: String,
    spans: Vec<Span>,
    rendered: Option<String>,
}

#[derive(Deserialize)]
pub struct Span {
    pub file_name: String,
    byte_start: usize,
    byte_end: usize,
    is_primary: bool,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

impl Span {
    pub fn bytes(&self) -> Range<usize> {
        self.byte_start..self.byte_end
    }
}

impl Diagnostic {
    /// The main one comes first. For code from a macro, it is the place of the call.
    pub fn places(&self) -> Vec<&Span> {
        let mut spans = Vec::from_iter(&self.spans);
        spans.sort_by_key(|it| !it.is_primary);
        let outermost = |span| {
            std::iter::successors(Some(span), |it: &&Span| Some(&it.expansion.as_ref()?.span))
                .last()
        };
        spans.into_iter().filter_map(outermost).collect()
    }
}

impl Output {
    pub fn of(invocation: &Invocation) -> Result<Self> {
        let mut invocation = invocation.clone();
        if !wants_json(&invocation) {
            invocation.remove("--color");
            invocation.remove("--error-format");
            invocation.add("--error-format", "json");
        }
        let mut rustc = Command::new(&invocation.program);
        rustc.args(&invocation.arguments).stderr(Stdio::piped());
        let child = rustc.spawn().context("cannot start rustc")?;
        let process_id = child.id();
        let output = child.wait_with_output()?;
        let text = String::from_utf8_lossy(&output.stderr);
        let lines = text
            .lines()
            .map(|it| (it.to_owned(), serde_json::from_str(it).ok()));
        Ok(Self {
            status: output.status.code().unwrap_or(1),
            process_id,
            lines: lines.collect(),
        })
    }

    fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.lines.iter().filter_map(|(_, it)| it.as_ref())
    }

    pub fn has_diagnostics(&self) -> bool {
        self.diagnostics().next().is_some()
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics()
            .filter(|it| it.level.starts_with("error"))
    }

    pub fn first_error(&self) -> &str {
        let first = self
            .errors()
            .next()
            .and_then(|it| it.message.lines().next());
        first.unwrap_or("rustc failed")
    }

    /// Puts another run's diagnostics in the place of its own.
    pub fn take_diagnostics(&mut self, other: Option<Self>) {
        self.lines.retain(|(_, diagnostic)| diagnostic.is_none());
        let theirs = other.into_iter().flat_map(|it| it.lines);
        self.lines
            .splice(..0, theirs.filter(|(_, it)| it.is_some()));
    }

    /// In the form that `invocation` asks for.
    pub fn pass_on(&self, invocation: &Invocation) -> io::Result<()> {
        let mut stream = io::stderr().lock();
        for (line, diagnostic) in &self.lines {
            match diagnostic.as_ref().and_then(|it| it.rendered.as_ref()) {
                Some(rendered) if !wants_json(invocation) => write!(stream, "{rendered}")?,
                _ => writeln!(stream, "{line}")?,
            }
        }
        Ok(())
    }
}

fn wants_json(invocation: &Invocation) -> bool {
    invocation.value("--error-format") == Some("json")
}
