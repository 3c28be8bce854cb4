//! The state of one walk over a file, and the text that it inserts.
//!
//! A probe refers to nothing that its own package declares, since that would change the order in
//! which the package's variables are initialised.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fmt::Display;
use std::ops::Range;

use covlens_model::{ContentHash, FunctionForm, Probe, Span};
use tree_sitter::Node;

use super::paths::FileNames;
use super::syntax;
use crate::builder::{FunctionHead, OutlineBuilder};
use crate::lines::LineIndex;
use crate::markers::IgnoredLines;
use crate::nodes::comments;
use crate::splice::Edits;
use crate::unreadable::UNPARSED;
use crate::{Instrumented, Mode, Unreadable};

pub struct Walker<'a> {
    pub(super) source: &'a [u8],
    pub(super) lines: &'a LineIndex,
    ignored: IgnoredLines,
    pub(super) edits: Edits<String>,
    pub(super) names: FileNames,
    flag_count: u32,
    pub(super) outline: OutlineBuilder,
    /// The body of the innermost function.
    pub(super) body: Option<Node<'a>>,
    /// Its `goto` and `break` statements by the label that they name, once some label is met.
    pub(super) labelled_jumps: OnceCell<HashMap<&'a [u8], Vec<Node<'a>>>>,
}

/// A statement that fires a probe. Its condition is a constant, so only one arm is compiled.
pub fn hit(probe: impl Display) -> String {
    let store = format!("_covlens.CovlensMemory.Hits[#{probe}]=1");
    format!("if _covlens.CovlensStores{{{store}}}else{{_covlens.CovlensHit(#{probe})}};")
}

/// An operand that fires a probe and leaves the result of `operator` to the other operands. As a
/// comparison it is untyped, so it fits any named boolean type.
pub fn neutral_operand(probe: Probe, operator: &str) -> String {
    let comparison = if operator == "&&" { "==" } else { "!=" };
    format!("_covlens.CovlensPass(#{probe}){comparison}0")
}

impl<'a> Walker<'a> {
    pub fn new(
        source: &'a [u8],
        lines: &'a LineIndex,
        root: Node,
        mode: Mode,
    ) -> Result<Self, Unreadable> {
        Ok(Self {
            source,
            lines,
            ignored: comments::ignored_lines(source, lines, root)?,
            edits: Edits::default(),
            flag_count: 0,
            outline: OutlineBuilder::new(mode),
            names: match mode {
                Mode::Plain => FileNames::default(),
                Mode::WithPaths => FileNames::of(source, root),
            },
            body: None,
            labelled_jumps: OnceCell::new(),
        })
    }

    pub fn file(mut self, root: Node<'a>) -> Result<Instrumented, Unreadable> {
        let parts = syntax::parts(root);
        let is_heading = |it: &&Node| matches!(it.kind(), "package_clause" | "import_declaration");
        let (heading, declarations) = parts.split_at(parts.iter().take_while(is_heading).count());
        let is_declaration = |it: &&Node| it.kind().ends_with("_declaration") && !is_heading(it);
        let stray = (heading.iter().find(|it| it.has_error()))
            .or(declarations.iter().find(|it| !is_declaration(it)));
        let (Some(package), Some(last), None) = (heading.first(), heading.last(), stray) else {
            return Err(Unreadable {
                line: stray.map_or(1, |&it| self.line(syntax::own_error(it).unwrap_or(it))),
                reason: UNPARSED.to_owned(),
            });
        };

        self.insert(syntax::range(*package).end, ";import _covlens @import");
        self.insert(
            syntax::range(*last).end,
            ";var _=_covlens.CovlensLoad(@file)",
        );
        for &declaration in declarations {
            self.declaration(declaration);
        }
        let mut outline = self.outline.finish();
        // Only a file with a probe announces itself, and tests depend on mere declarations too.
        if outline.skipped.is_empty() {
            outline.probe_count = outline.probe_count.max(1);
        }
        Ok(Instrumented {
            outline,
            code: self.edits.apply(self.source),
        })
    }

    fn declaration(&mut self, declaration: Node<'a>) {
        if self.skips_as_unparsed(declaration) {
            return;
        }
        match declaration.kind() {
            "function_declaration" | "method_declaration" => self.function(declaration),
            "var_declaration" if !self.is_line_ignored(declaration) => {
                self.expression(declaration, None);
            }
            _ => {}
        }
    }

    /// A declaration or a literal.
    pub(super) fn function(&mut self, function: Node<'a>) {
        let Some(body) = function.child_by_field_name("body") else {
            return;
        };
        if self.is_ignored(syntax::range(function).start..syntax::range(body).start) {
            return;
        }
        let name = self.function_name(function);
        if name == "main" {
            self.insert(syntax::range(body).start + 1, "@main");
        }
        let probe = self.place(syntax::range(body).start + 1);
        let span = self.span(syntax::range(function));
        let head = FunctionHead {
            name: &name,
            form: FunctionForm::Block,
            body_hash: self.token_hash(function),
            line: span.start.line,
            span,
        };
        let outer = self.outline.enter_function(head, probe);
        let outer_body = self.body.replace(body);
        let outer_jumps = std::mem::take(&mut self.labelled_jumps);
        self.block(body, Some(probe));
        self.paths_of(function, body);
        self.body = outer_body;
        self.labelled_jumps = outer_jumps;
        self.outline.leave(outer);
    }

    fn function_name(&self, function: Node) -> String {
        let Some(name) = function.child_by_field_name("name") else {
            return "<func>".to_owned();
        };
        let mut names = Vec::new();
        if let Some(receiver) = function.child_by_field_name("receiver") {
            syntax::descend(receiver, |node, _| {
                if node.kind() == "type_identifier" && names.is_empty() {
                    names.push(self.text(node));
                }
                true
            });
        }
        names.push(self.text(name));
        String::from_utf8_lossy(&names.join(&b'.')).into_owned()
    }

    /// A hash of the code that comments and layout do not change.
    fn token_hash(&self, top: Node) -> ContentHash {
        let mut code = Vec::with_capacity(top.byte_range().len());
        syntax::descend(top, |node, _| {
            if node.child_count() == 0 && !matches!(node.kind(), "comment" | ";") {
                code.extend_from_slice(self.text(node));
                code.push(0);
            }
            true
        });
        ContentHash::of(&code)
    }

    pub(super) fn insert(&mut self, offset: u32, text: impl AsRef<str>) {
        self.edits.insert(offset, format!("\0{}\0", text.as_ref()));
    }

    /// Makes a probe, and inserts it as a statement.
    pub(super) fn place(&mut self, offset: u32) -> Probe {
        let probe = self.outline.new_probe();
        self.insert(offset, hit(probe));
        probe
    }

    /// A statement that fires `probe`, unless control came to it by one of `jumps`.
    pub(super) fn hit_unless_after(&mut self, probe: Probe, jumps: &[Node]) -> String {
        let Some(body) = self.body.filter(|_| !jumps.is_empty()) else {
            return hit(probe);
        };
        self.flag_count += 1;
        let flag = format!("_covlensJumped{}", self.flag_count);
        // At the function's start, no `goto` can jump over the declaration.
        let start = syntax::range(body).start + 1;
        self.insert(start, format!("{flag}:=0;"));
        for &jump in jumps {
            self.insert(syntax::range(jump).start, format!("{flag}=1;"));
        }
        format!("if {flag}==0{{{}}};{flag}=0;", hit(probe))
    }

    /// Lists a declaration or statement that did not parse.
    pub(super) fn skips_as_unparsed(&mut self, node: Node) -> bool {
        let error = syntax::own_error(node);
        if let Some(error) = error {
            self.outline.skip(self.line(error), UNPARSED.to_owned());
        }
        error.is_some()
    }

    pub(super) fn text(&self, node: Node) -> &'a [u8] {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    pub(super) fn name(&self, node: Node) -> String {
        String::from_utf8_lossy(self.text(node)).into_owned()
    }

    pub(super) fn line(&self, node: Node) -> u32 {
        self.lines.line(syntax::range(node).start)
    }

    pub(super) fn span(&self, range: Range<u32>) -> Span {
        self.lines.span(range)
    }

    pub(super) fn is_ignored(&self, header: Range<u32>) -> bool {
        self.ignored.touches(self.span(header))
    }

    pub(super) fn is_line_ignored(&self, node: Node) -> bool {
        self.ignored.any_between(self.line(node), self.line(node))
    }
}
