//! Writes a program line by line, and beside each line its code for the machine.

use super::dialects::{Dialect, Language};
use super::machine::{Action, Function, Instruction, Label, Route};

/// What lies around the place at hand.
pub enum Frame {
    Loop {
        head: Label,
        after: Label,
        row: usize,
    },
    Switch {
        after: Label,
    },
    /// A jump with this text may lead to the label.
    Named {
        jump: String,
        label: Label,
    },
    Catch(Label),
    Finally(Label),
}

pub struct Writer {
    pub dialect: &'static Dialect,
    pub rows: Vec<String>,
    pub indent: usize,
    pub function: Function,
    pub frames: Vec<Frame>,
}

impl Writer {
    pub fn new(dialect: &'static Dialect) -> Self {
        Self {
            dialect,
            rows: dialect.prelude.lines().map(str::to_owned).collect(),
            indent: 0,
            function: Function::default(),
            frames: Vec::new(),
        }
    }

    pub fn row(&mut self, text: &str) {
        let needs_end = matches!(self.dialect.language, Language::Perl | Language::Rust)
            && !text.ends_with(['{', '}', ';']);
        let end = if needs_end { ";" } else { "" };
        self.rows.push(" ".repeat(self.indent) + text + end);
    }

    pub fn statement(&mut self, text: &str, action: Action) {
        self.row(text);
        self.emit(action);
    }

    pub fn close(&mut self) {
        if let Some(text) = self.dialect.block_end {
            self.row(text);
        }
    }

    /// It belongs to the row that was written last.
    pub fn emit(&mut self, action: Action) {
        let catch = self
            .frames
            .iter()
            .rposition(|it| matches!(it, Frame::Catch(_)));
        let handler = match catch.map(|it| &self.frames[it]) {
            Some(Frame::Catch(handler)) => Some(*handler),
            _ => None,
        };
        self.function.code.push(Instruction {
            line: self.rows.len(),
            action,
            on_exception: self.route(catch.unwrap_or(0), handler),
        });
    }

    pub fn jump(&mut self, label: Label) {
        self.emit(Action::Jump(self.route(self.frames.len(), Some(label))));
    }

    /// It leaves all frames but the first `kept`.
    pub fn route(&self, kept: usize, to: Option<Label>) -> Route {
        let left = self.frames[kept..].iter().rev();
        let through = left.filter_map(|frame| match frame {
            Frame::Finally(label) => Some(*label),
            _ => None,
        });
        Route {
            through: through.collect(),
            to,
        }
    }

    pub fn label(&mut self) -> Label {
        self.function.labels.push(usize::MAX);
        self.function.labels.len() - 1
    }

    pub fn place(&mut self, label: Label) {
        self.function.labels[label] = self.function.code.len();
    }

    pub fn label_mark(&self) -> &'static str {
        match self.dialect.language {
            Language::Rust => "'",
            _ => "",
        }
    }

    /// Gives the loop in this row a name, unless it has one.
    pub fn name_of_loop(&mut self, row: usize) -> String {
        let name = format!("{}loop{row}", self.label_mark());
        if !self.rows[row].starts_with(&name) {
            self.rows[row].insert_str(0, &format!("{name}:"));
        }
        name
    }
}
