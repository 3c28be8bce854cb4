//! The state of one walk over a file's tree.

use covlens_model::{Probe, Span as OutlineSpan};
use oxc_ast::ast::Program;
use oxc_parser::{ParserReturn, Token};
use oxc_span::{GetSpan, Span};

use super::comments::{Exclusions, exclusions};
use super::paths;
use super::probes::ProbeText;
use crate::builder::OutlineBuilder;
use crate::lines::LineIndex;
use crate::paths::Constants;
use crate::splice::Edits;
use crate::{Instrumented, MAX_NESTING, Mode, Unreadable};

pub struct Walker<'s> {
    pub text: &'s str,
    pub lines: &'s LineIndex,
    pub tokens: &'s [Token],
    pub is_typescript: bool,
    pub exclusions: Exclusions,
    pub outline: OutlineBuilder,
    pub constants: Constants,
    pub edits: Edits<String>,
    pub probes: ProbeText,
    /// The offset of an expression that runs right after a probe, and so can share it.
    pub probed_expression: Option<(u32, Probe)>,
    /// The offset of a function or class, and the name that its position gives it.
    pub given_name: Option<(u32, String)>,
    depth: usize,
    too_deep_at: Option<u32>,
}

impl<'s> Walker<'s> {
    pub fn new(
        text: &'s str,
        lines: &'s LineIndex,
        parsed: &'s ParserReturn,
        mode: Mode,
    ) -> Result<Self, Unreadable> {
        let is_typescript = parsed.program.source_type.is_typescript();
        Ok(Self {
            text,
            lines,
            tokens: &parsed.tokens,
            is_typescript,
            exclusions: exclusions(text, lines, &parsed.program.comments, &parsed.tokens)?,
            outline: OutlineBuilder::new(mode),
            constants: match mode {
                Mode::Plain => Constants::new(),
                Mode::WithPaths => paths::constants_of(&parsed.program),
            },
            edits: Edits::default(),
            probes: ProbeText::new(text, is_typescript),
            probed_expression: None,
            given_name: None,
            depth: 0,
            too_deep_at: None,
        })
    }

    pub fn program(mut self, program: &Program) -> Result<Instrumented, Unreadable> {
        // Every file has a first probe, by which the runtime learns that it was loaded.
        let entry = self.outline.new_probe();
        let probe = self.probes.statement(entry);
        if let (Some(first), Some(last)) = (program.body.first(), program.body.last()) {
            self.edits.insert(self.probe_offset(first), probe);
            if !self.exclusions.whole_file {
                self.statements(&program.body, Some(entry));
            }
            self.edits
                .insert(last.span().end, self.probes.declaration());
        } else {
            // The text may end in a comment, or in a directive without its semicolon.
            let ending = format!("\n;{probe}{}", self.probes.declaration());
            self.edits.insert(self.text.len() as u32, ending);
        }
        if let Some(offset) = self.too_deep_at {
            return Err(Unreadable::too_deep(self.lines.line(offset)));
        }
        Ok(Instrumented {
            outline: self.outline.finish(),
            code: self.edits.apply(self.text.as_bytes()),
        })
    }

    /// Takes one step down the tree, unless that goes too deep.
    pub fn descend(&mut self, span: Span, step: impl FnOnce(&mut Self)) {
        if self.depth >= MAX_NESTING {
            self.too_deep_at.get_or_insert(span.start);
            return;
        }
        self.depth += 1;
        step(self);
        self.depth -= 1;
    }

    pub fn is_ignored(&self, span: Span) -> bool {
        let line = self.lines.line(span.start);
        self.exclusions.nodes.contains(&span.start) || self.exclusions.lines.any_between(line, line)
    }

    pub fn place(&self, span: Span) -> OutlineSpan {
        self.lines.span(span.start..span.end)
    }

    pub fn add_statement(&mut self, span: Span, probe: Probe) {
        let place = self.place(span);
        self.outline.statement(place.start.line, place, probe);
    }

    pub fn wrap(&mut self, span: Span, before: String, after: impl Into<String>) {
        self.edits.wrap(span.start..span.end, before, after.into());
    }
}
