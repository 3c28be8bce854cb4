//! The steps that the runtime's `splicer.py` carries out, one to a line.

use std::fmt;

use covlens_model::{Position, Probe, Span};

use crate::paths::Action;

/// A statement is named by where CPython says that it starts.
pub enum Step {
    Before(Position, Probe),
    After(Position, Probe),
    /// Gives an `if` or a loop an `else`, or a `match` a last `case _`, that holds only the probe.
    Otherwise(Position, Probe),
    /// Runs the probe just before one child of an `and`, `or`, ternary or lambda.
    Operand(Child, Probe),
    /// Runs the probe once a lambda's body has its value.
    Result(Child, Probe),
    Path(Site, Action),
}

#[derive(Clone, Copy)]
pub struct Child {
    pub statement: Position,
    pub parent: Parent,
    pub index: usize,
}

#[derive(Clone, Copy)]
pub enum Parent {
    At(Span),
    /// Positions inside an f-string are unreliable before Python 3.12, so such nodes are counted.
    InString {
        string: Span,
        ordinal: usize,
    },
}

#[derive(Clone, Copy)]
pub struct Site {
    pub moment: Moment,
    pub statement: Position,
}

#[derive(Clone, Copy)]
pub enum Moment {
    Before,
    /// Of the block whose last statement it is.
    EndOfBlock,
    /// Its test has failed, its loop has run out, or no case has matched.
    Otherwise,
    /// A `return` or `raise` has evaluated its operands.
    Evaluated,
    /// A `with` has swallowed an exception.
    Resumed,
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Before(statement, probe) => write_head(out, "before", *probe, *statement),
            Self::After(statement, probe) => write_head(out, "after", *probe, *statement),
            Self::Otherwise(statement, probe) => write_head(out, "otherwise", *probe, *statement),
            Self::Operand(child, probe) => write_child(out, "operand", *probe, child),
            Self::Result(child, probe) => write_child(out, "result", *probe, child),
            Self::Path(site, action) => write_action(out, *site, action),
        }
    }
}

fn write_head(out: &mut fmt::Formatter, name: &str, probe: Probe, at: Position) -> fmt::Result {
    write!(out, "{name} {probe} {} {}", at.line, at.column)
}

fn write_child(out: &mut fmt::Formatter, name: &str, probe: Probe, child: &Child) -> fmt::Result {
    write_head(out, name, probe, child.statement)?;
    let (Span { start, end }, ordinal) = match child.parent {
        Parent::At(span) => (span, 0),
        Parent::InString { string, ordinal } => (string, ordinal + 1),
    };
    write!(out, " {} {}", start.line, start.column)?;
    write!(out, " {} {}", end.line, end.column)?;
    write!(out, " {ordinal} {}", child.index)
}

/// No path ends there if the range of starts is empty, and none begins if the last start is -1.
fn write_action(out: &mut fmt::Formatter, site: Site, action: &Action) -> fmt::Result {
    let name = match site.moment {
        Moment::Before => "path-before",
        Moment::EndOfBlock => "path-end",
        Moment::Otherwise => "path-otherwise",
        Moment::Evaluated => "path-evaluated",
        Moment::Resumed => "path-resumed",
    };
    let hit = action.hit.clone().unwrap_or_default();
    write_head(out, name, hit.first_probe, site.statement)?;
    write!(
        out,
        " {} {} {}",
        hit.variable, hit.starts.start, hit.starts.end
    )?;
    match action.next {
        Some(next) => write!(out, " {} {}", next.variable, next.start),
        None => write!(out, " 0 -1"),
    }
}
