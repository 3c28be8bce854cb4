//! The state of one walk over a file, and the text that it inserts.
//!
//! The walk goes in the order of the text, so insertions at one offset come out as they are made.

use std::collections::HashMap;
use std::fmt::Display;
use std::mem;
use std::ops::Range;

use covlens_model::{ContentHash, FunctionForm, Outline, Span};
use tree_sitter::Node;

use super::loops::OpenLoop;
use super::parsing::File;
use super::paths::{Postponed, Site};
use super::statements::{Ending, Reached, Usage};
use super::syntax::{self, field};
use crate::builder::{FunctionHead, OutlineBuilder};
use crate::markers::IgnoredLines;
use crate::nodes::{comments, range};
use crate::splice::Edits;
use crate::unreadable::UNPARSED;
use crate::{Mode, Unreadable};

const PLACEHOLDERS: [&str; 2] = ["COVLENS_FILE", "COVLENS_START"];

/// Expressions that record something. All are true.
#[derive(Clone, Default)]
pub struct Steps(Vec<String>);

impl Steps {
    /// The runtime is called only for a test's first hit.
    pub fn hit(probe: impl Display) -> Self {
        let seen = format!("$Covlens::seenCOVLENS_FILE[{probe}]");
        Self(vec![format!(
            "({seen}||Covlens::hit(COVLENS_FILE,{probe}))"
        )])
    }

    pub fn effect(expression: impl Display) -> Self {
        Self(vec![format!("({expression},1)")])
    }

    pub fn then(mut self, next: &Self) -> Self {
        self.0.extend_from_slice(&next.0);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A term that is true.
    pub fn term(&self) -> String {
        match &self.0[..] {
            [] => "1".to_owned(),
            [only] => only.clone(),
            several => format!("({})", several.join("&&")),
        }
    }

    pub fn statements(&self) -> String {
        self.0.iter().map(|step| format!("{step};")).collect()
    }
}

/// What holds within one sub.
#[derive(Default)]
pub struct Scope<'a> {
    pub loops: Vec<OpenLoop<'a>>,
    pub path_steps: HashMap<Site, Steps>,
    /// By the id of the expression that they wait for.
    pub postponed: HashMap<usize, Postponed>,
    pub is_function: bool,
    pub is_lvalue: bool,
}

pub struct Walker<'a> {
    pub(super) file: &'a File<'a>,
    pub(super) outline: OutlineBuilder,
    pub(super) scope: Scope<'a>,
    ignored: IgnoredLines,
    insertions: Vec<(u32, String)>,
    variable_count: u32,
}

impl<'a> Walker<'a> {
    pub fn new(file: &'a File<'a>, mode: Mode) -> Result<Self, Unreadable> {
        let find = |word: &str| memchr::memmem::find(file.source, word.as_bytes());
        if let Some(offset) = PLACEHOLDERS.into_iter().find_map(find) {
            return Err(Unreadable {
                line: file.lines.line(offset as u32),
                reason: "it has a name that covlens needs for its probes".to_owned(),
            });
        }
        Ok(Self {
            file,
            outline: OutlineBuilder::new(mode),
            scope: Scope::default(),
            ignored: comments::ignored_lines(file.source, &file.lines, file.root())?,
            insertions: Vec::new(),
            variable_count: 0,
        })
    }

    /// Returns the outline, and the text with its probes.
    pub fn finish(mut self) -> (Outline, Vec<u8>) {
        let root = self.file.root();
        if let Some(&first) = syntax::statements(root).first() {
            self.insert(range(first).start, "COVLENS_START ");
        }
        self.statements(root, None, Ending::of(Usage::Value));
        let mut outline = self.outline.finish();
        // Only a file with a probe is announced, and tests depend on mere declarations too.
        outline.probe_count = outline.probe_count.max(1);
        (outline, spliced(self.file.source, self.insertions))
    }

    /// A named or an anonymous sub.
    pub(super) fn function(&mut self, function: Node<'a>) {
        let Some(body) = field(function, "body") else {
            return;
        };
        let name = self.file.function_name(function);
        let line = self.file.line(function);
        if self.is_ignored(range(function).start..range(body).start) {
            return;
        }
        if self.file.is_unparsed(body) {
            return (self.outline).skip(line, format!("the sub `{name}`: {UNPARSED}"));
        }
        if self.file.may_be_inlined(function, body) {
            return;
        }
        let probe = self.outline.new_probe();
        let head = FunctionHead {
            name,
            form: FunctionForm::Block,
            body_hash: self.token_hash(function),
            line,
            span: self.span(range(function)),
        };
        let outer = self.outline.enter_function(head, probe);
        let scope = Scope {
            is_function: true,
            is_lvalue: self.file.is_lvalue_sub(function),
            ..Scope::default()
        };
        let outer_scope = mem::replace(&mut self.scope, scope);
        self.plan_paths(body);
        let ending = Ending {
            usage: Usage::Returned,
            steps: self.path_steps(Site::End(body.id())),
        };
        self.block(body, Some(probe), &Steps::hit(probe), ending);
        self.scope = outer_scope;
        self.outline.leave(outer);
    }

    /// A hash of the code that comments and layout do not change.
    fn token_hash(&self, top: Node) -> ContentHash {
        let mut code = Vec::with_capacity(top.byte_range().len());
        syntax::tokens(top, |token| {
            code.extend(self.file.bytes(token).iter().filter(|&&it| it != b'\r'));
            code.push(0);
        });
        ContentHash::of(&code)
    }

    pub(super) fn insert(&mut self, offset: u32, text: impl Into<String>) {
        self.insertions.push((offset, text.into()));
    }

    /// Inserts at the start of `range` what `opening` makes of its text, as `walk` leaves that.
    pub(super) fn insert_copy(
        &mut self,
        range: Range<u32>,
        walk: impl FnOnce(&mut Self),
        opening: impl FnOnce(&str) -> String,
    ) {
        let earlier = self.insertions.len();
        walk(self);
        let text = &self.file.source[range.start as usize..range.end as usize];
        let within = self.insertions[earlier..].iter().cloned();
        let within = within.map(|(offset, it)| (offset.min(range.end) - range.start, it));
        let text = opening(&String::from_utf8_lossy(&spliced(text, within)));
        self.insertions.insert(earlier, (range.start, text));
    }

    /// Declares a variable of our own at the start of a statement, and returns its name.
    pub(super) fn declare(&mut self, reached: &Reached) -> String {
        self.variable_count += 1;
        let name = format!("$_covlens{}", self.variable_count);
        self.precede(reached, format!("my {name};"));
        name
    }

    pub(super) fn span(&self, range: Range<u32>) -> Span {
        self.file.lines.span(range)
    }

    pub(super) fn is_ignored(&self, header: Range<u32>) -> bool {
        self.ignored.touches(self.span(header))
    }

    /// Lists a decision that is not measured, since its value may be assigned to.
    pub(super) fn skips_as_lvalue(&mut self, node: Node) -> bool {
        if self.scope.is_lvalue {
            let reason = "a decision in the result of an lvalue sub".to_owned();
            self.outline.skip(self.file.line(node), reason);
        }
        self.scope.is_lvalue
    }
}

fn spliced(text: &[u8], insertions: impl IntoIterator<Item = (u32, String)>) -> Vec<u8> {
    let mut edits = Edits::default();
    for (offset, content) in insertions {
        edits.insert(offset, content);
    }
    edits.apply(text)
}
