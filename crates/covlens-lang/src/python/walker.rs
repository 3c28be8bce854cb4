//! The state of one walk over a module, shared by `statements` and `expressions`.

use std::io::Write;

use covlens_model::{ContentHash, Position, Probe, Span};
use ruff_python_ast::token::{Token, TokenKind, Tokens};
use ruff_python_ast::{ModModule, Stmt};
use ruff_python_parser::Parsed;
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::comments::{self, Exclusions};
use super::compiled::Translated;
use super::paths::Onlookers;
use super::plan::Step;
use crate::builder::OutlineBuilder;
use crate::lines::LineIndex;
use crate::splice::Edits;
use crate::{Instrumented, Mode, Unreadable};

pub struct Walker<'a> {
    text: &'a str,
    lines: &'a LineIndex,
    tokens: &'a Tokens,
    steps: Edits<Step>,
    exclusions: Exclusions,
    pub(super) translated: Translated<'a>,
    pub(super) onlookers: Onlookers<'a>,
    pub(super) outline: OutlineBuilder,
    /// Whether a plain name is a local variable here, so that assigning to it runs no code.
    pub(super) in_function: bool,
}

impl<'a> Walker<'a> {
    pub fn new(
        text: &'a str,
        lines: &'a LineIndex,
        parsed: &'a Parsed<ModModule>,
        mode: Mode,
    ) -> Result<Self, Unreadable> {
        Ok(Self {
            text,
            lines,
            tokens: parsed.tokens(),
            steps: Edits::default(),
            exclusions: comments::exclusions(text, lines, parsed.tokens())?,
            translated: Translated::find(text, parsed.suite()),
            onlookers: match mode {
                Mode::Plain => Onlookers::default(),
                Mode::WithPaths => Onlookers::find(text, parsed.tokens()),
            },
            outline: OutlineBuilder::new(mode),
            in_function: false,
        })
    }

    pub fn module(mut self, body: &[Stmt]) -> Instrumented {
        self.module_body(body);
        let mut code = Vec::new();
        for (_, step) in self.steps.compose() {
            writeln!(code, "{step}").expect("writing to memory cannot fail");
        }
        Instrumented {
            outline: self.outline.finish(),
            code,
        }
    }

    /// Makes a probe, and plans the step that places it.
    pub(super) fn place(&mut self, offset: TextSize, step: impl FnOnce(Probe) -> Step) -> Probe {
        let probe = self.outline.new_probe();
        self.add_step(offset, step(probe));
        probe
    }

    pub(super) fn add_step(&mut self, offset: TextSize, step: Step) {
        self.steps.insert(offset.into(), step);
    }

    pub(super) fn text_of(&self, range: TextRange) -> &'a str {
        &self.text[range]
    }

    pub(super) fn position(&self, offset: TextSize) -> Position {
        self.lines.position(offset.into())
    }

    pub(super) fn span(&self, range: TextRange) -> Span {
        self.lines.span(range.start().into()..range.end().into())
    }

    pub(super) fn is_ignored(&self, header: TextRange) -> bool {
        self.exclusions.ignored.touches(self.span(header))
    }

    pub(super) fn has_no_branches(&self, header: TextRange) -> bool {
        self.exclusions.no_branch.touches(self.span(header))
    }

    pub(super) fn tokens_from(&self, offset: TextSize) -> &'a [Token] {
        &self.tokens[self.tokens.partition_point(|token| token.start() < offset)..]
    }

    /// Where CPython says that a statement starts: after its decorators.
    pub(super) fn start_of(&self, statement: &Stmt) -> Position {
        let last_decorator = match statement {
            Stmt::FunctionDef(function) => function.decorator_list.last(),
            Stmt::ClassDef(class) => class.decorator_list.last(),
            _ => None,
        };
        let keyword = last_decorator.and_then(|decorator| {
            let mut following = self.tokens_from(decorator.end()).iter();
            following.find(|token| token.kind().is_keyword())
        });
        self.position(keyword.map_or(statement.start(), Ranged::start))
    }

    /// The end of the colon that opens the block which starts at `block_start`.
    pub(super) fn colon_before(&self, block_start: TextSize) -> TextSize {
        let colon = self.last_token_before(block_start, TokenKind::Colon);
        colon.map_or(block_start, Ranged::end)
    }

    /// The `else:` or `finally:` that opens a block.
    pub(super) fn clause_header(&self, keyword: TokenKind, first: &Stmt) -> TextRange {
        let keyword = self.last_token_before(first.start(), keyword);
        keyword.map_or(first.range(), Ranged::range)
    }

    fn last_token_before(&self, offset: TextSize, kind: TokenKind) -> Option<&'a Token> {
        let earlier = &self.tokens[..self.tokens.len() - self.tokens_from(offset).len()];
        earlier.iter().rfind(|token| token.kind() == kind)
    }

    /// A hash of the code in `range` that comments, blank lines and indent width do not change.
    pub(super) fn token_hash(&self, range: TextRange) -> ContentHash {
        let mut code = Vec::with_capacity(usize::from(range.len()) * 2);
        let tokens = self.tokens_from(range.start()).iter();
        for token in tokens.take_while(|token| token.start() < range.end()) {
            let text = match token.kind() {
                TokenKind::Comment | TokenKind::NonLogicalNewline => continue,
                TokenKind::Newline => "\n",
                TokenKind::Indent => "\t",
                TokenKind::Dedent => "\r",
                _ => &self.text[token.range()],
            };
            code.extend_from_slice(text.as_bytes());
            // No UTF-8 text holds this byte.
            code.push(0xFF);
        }
        ContentHash::of(&code)
    }
}
