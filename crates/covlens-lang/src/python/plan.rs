//! The steps that the runtime's `splicer.py` carries out, one to a line.

use std::fmt;

use covlens_model::{Position, Probe, Span};

/// A statement is named by where CPython says that it starts.
pub enum Step {
    Before(Position, Probe),
    After(Position, Probe),
    /// Gives an `if` or a loop an `else`, or a `match` a last `case _`, that holds only the probe.
    Otherwise(Position, Probe),
    /// Runs the probe just before one child of an `and`, `or`, ternary or lambda.
    Operand {
        statement: Position,
        parent: Parent,
        child: usize,
        probe: Probe,
    },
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

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, statement, probe) = match *self {
            Self::Before(statement, probe) => ("before", statement, probe),
            Self::After(statement, probe) => ("after", statement, probe),
            Self::Otherwise(statement, probe) => ("otherwise", statement, probe),
            Self::Operand {
                statement, probe, ..
            } => ("operand", statement, probe),
        };
        write!(
            out,
            "{name} {probe} {} {}",
            statement.line, statement.column
        )?;
        if let Self::Operand { parent, child, .. } = *self {
            let (Span { start, end }, ordinal) = match parent {
                Parent::At(span) => (span, 0),
                Parent::InString { string, ordinal } => (string, ordinal + 1),
            };
            write!(
                out,
                " {} {} {} {}",
                start.line, start.column, end.line, end.column
            )?;
            write!(out, " {ordinal} {child}")?;
        }
        Ok(())
    }
}
