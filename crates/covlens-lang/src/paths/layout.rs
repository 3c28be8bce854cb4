//! A function as one row of starts and jumps, which grows in the order of the text.
//!
//! Control gets to the place at hand, without a jump, from all starts since the last jump that is
//! always taken. Constants and ignored code rule out the earliest of those, so each set is a range.

use std::ops::Range;

use covlens_model::{JumpKind, StartKind};

/// A place that jumps may lead to before it is known where it lies.
#[derive(Clone, Copy)]
pub struct Label(usize);

pub struct Layout<S> {
    pub starts: Vec<Start>,
    pub edges: Vec<Edge<S>>,
    labels: Vec<LabelState>,
    /// Each `finally` has its own variable, since the jump that runs it goes on afterwards.
    pub variable: u32,
    first_open: usize,
    first_possible: usize,
    first_listed: usize,
}

pub struct Start {
    /// That of the first code after it, once there is any.
    pub line: Option<u32>,
    pub kind: StartKind,
    pub variable: u32,
    pub first_edge: usize,
    pub is_ignored: bool,
    /// A jump follows it, with no statement before that.
    pub is_bare: bool,
}

/// A way from some starts to another.
pub struct Edge<S> {
    /// `None` for an exception that no statement throws outright. That ends no path.
    pub jump: Option<(JumpKind, u32)>,
    pub site: S,
    pub target: Option<Label>,
    pub variable: u32,
    pub starts: Range<usize>,
    pub first_possible: usize,
    pub first_listed: usize,
}

#[derive(Default)]
struct LabelState {
    is_targeted: bool,
    start: Option<usize>,
}

impl<S> Layout<S> {
    pub fn entered_at(line: u32) -> Self {
        let mut layout = Self {
            starts: Vec::new(),
            edges: Vec::new(),
            labels: Vec::new(),
            variable: 0,
            first_open: 0,
            first_possible: 0,
            first_listed: 0,
        };
        layout.add_start(StartKind::Entry);
        layout.code(line, false);
        layout
    }

    pub fn path_count(&self) -> usize {
        self.edges.iter().map(|edge| edge.starts.len()).sum()
    }

    /// None is needed if the site of each jump tells which path ends there.
    pub fn variable_count(&self) -> u32 {
        let is_in_doubt = |edge: &Edge<S>| match edge.jump {
            Some((JumpKind::Case { .. } | JumpKind::NoCase, _)) => true,
            Some(_) => edge.starts.len() > 1,
            None => false,
        };
        let highest = self.starts.iter().map(|it| it.variable).max();
        let highest = highest.filter(|_| self.edges.iter().any(is_in_doubt));
        highest.map_or(0, |it| it + 1)
    }

    pub fn start_at(&self, label: Label) -> Option<usize> {
        self.labels[label.0].start
    }

    /// False in code that follows a jump, and that no jump leads to.
    pub fn is_live(&self) -> bool {
        self.first_open < self.starts.len()
    }

    pub fn new_label(&mut self) -> Label {
        self.labels.push(LabelState::default());
        Label(self.labels.len() - 1)
    }

    /// It becomes a start if an earlier jump leads to it.
    pub fn place(&mut self, label: Label, kind: StartKind) {
        if self.labels[label.0].is_targeted {
            self.place_for_later_jumps(label, kind);
        }
    }

    /// Labels with no code between them are one start.
    pub fn place_for_later_jumps(&mut self, label: Label, kind: StartKind) {
        if self.starts.last().is_some_and(|it| it.line.is_some()) {
            self.add_start(kind);
        }
        self.labels[label.0].start = Some(self.starts.len() - 1);
    }

    fn add_start(&mut self, kind: StartKind) {
        self.starts.push(Start {
            line: None,
            kind,
            variable: self.variable,
            first_edge: self.edges.len(),
            is_ignored: false,
            is_bare: false,
        });
    }

    fn start_without_code(&mut self) -> Option<&mut Start> {
        self.starts.last_mut().filter(|it| it.line.is_none())
    }

    pub fn code(&mut self, line: u32, is_ignored: bool) {
        if let Some(start) = self.start_without_code() {
            start.line = Some(line);
            start.is_ignored = is_ignored;
        }
        if is_ignored {
            self.first_listed = self.starts.len();
        }
    }

    /// The end of a block, from which a jump is about to be taken.
    pub fn block_end(&mut self, line: u32, is_ignored: bool) {
        if let Some(start) = self.start_without_code() {
            start.is_bare = true;
        }
        self.code(line, is_ignored);
    }

    /// Control cannot get here from a start below `limit`.
    pub fn rule_out(&mut self, limit: usize) {
        self.first_possible = self.first_possible.max(limit.min(self.starts.len()));
    }

    /// Adds an edge that control may pass by. It returns `None` in dead code.
    pub fn branch(
        &mut self,
        jump: Option<(JumpKind, u32)>,
        site: S,
        target: Option<Label>,
    ) -> Option<&mut Edge<S>> {
        if !self.is_live() {
            return None;
        }
        if let Some(Label(index)) = target {
            self.labels[index].is_targeted = true;
        }
        let first_possible = self.first_possible.max(self.first_open);
        self.edges.push(Edge {
            jump,
            site,
            target,
            variable: self.variable,
            starts: self.first_open..self.starts.len(),
            first_possible,
            first_listed: self.first_listed.max(first_possible),
        });
        self.edges.last_mut()
    }

    /// Adds a jump that is always taken.
    pub fn jump(&mut self, kind: JumpKind, line: u32, site: S, target: Option<Label>) {
        self.branch(Some((kind, line)), site, target);
        self.close();
    }

    /// Control does not go on from here.
    pub fn close(&mut self) {
        self.first_open = self.starts.len();
    }
}

impl<S> Edge<S> {
    /// It cannot be taken by a path whose start lies below `limit`.
    pub fn rule_out(&mut self, limit: usize) {
        self.first_possible = self.first_possible.max(limit.min(self.starts.end));
        self.first_listed = self.first_listed.max(self.first_possible);
    }
}
