use serde::{Deserialize, Serialize};

use crate::{ContentHash, Totals};

/// A probe's index in its file. Elements that always run together share one.
pub type Probe = u32;

/// Lines start at 1. Columns start at 0 and count UTF-8 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// From `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub start: Position,
    pub end: Position,
}

impl Span {
    pub fn touches_line(&self, line: u32) -> bool {
        (self.start.line..=self.end.line).contains(&line)
    }
}

/// How much is known about a file, finest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Granularity {
    #[default]
    Probes,
    /// One statement stands for each line. There are no decisions or conditions.
    Lines,
    /// There are functions, but no statements.
    Functions,
    /// Nothing but figures.
    Summary(Totals),
}

/// What a file holds that could run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    pub granularity: Granularity,
    /// The WHATWG label of the source's encoding, unless that is UTF-8.
    pub encoding: Option<String>,
    pub probe_count: u32,
    pub functions: Vec<Function>,
    pub statements: Vec<Statement>,
    pub decisions: Vec<Decision>,
    pub conditions: Vec<Condition>,
    pub skipped: Vec<Skip>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    /// With the names of the classes and functions around it.
    pub name: String,
    /// How many earlier functions of the file have this name. With the name it makes a key that
    /// survives edits.
    pub namesakes_before: u32,
    pub form: FunctionForm,
    /// Of its tokens, so comments and layout do not change it.
    pub body_hash: ContentHash,
    /// The line that names it.
    pub line: u32,
    pub span: Span,
    /// The index of the statement that defines it.
    pub statement: Option<u32>,
    pub probe: Probe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FunctionForm {
    /// Its body holds statements.
    Block,
    /// Its body is an expression, so a call runs part of the statement that defines it.
    Expression,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statement {
    /// The line that it counts for. Decorators and attributes may start the span earlier.
    pub line: u32,
    /// Of a compound statement, only its header.
    pub span: Span,
    /// The index of the innermost function around it.
    pub function: Option<u32>,
    pub probe: Probe,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    pub span: Span,
    /// The index of the statement that it is, or is part of.
    pub statement: Option<u32>,
    pub arms: Vec<Arm>,
}

/// One way out of a decision.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arm {
    /// Reads after "never", as in "never true" or "never entered".
    pub label: String,
    pub probe: Probe,
}

/// An operand of a short-circuit operator.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Condition {
    pub span: Span,
    pub probe: Probe,
}

/// Code that runs as it is, unmeasured.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skip {
    pub line: u32,
    pub reason: String,
}

impl Outline {
    /// The outline of a file that cannot be measured at all.
    pub fn unreadable(line: u32, reason: String) -> Self {
        Self {
            skipped: vec![Skip { line, reason }],
            ..Self::default()
        }
    }

    /// Whether every index in it points at something.
    pub fn is_consistent(&self) -> bool {
        let is_probe = |probe: Probe| probe < self.probe_count;
        let within = |index: Option<u32>, count: usize| index.is_none_or(|i| (i as usize) < count);
        let is_statement = |index| within(index, self.statements.len());
        let is_function = |index| within(index, self.functions.len());

        let mut functions = self.functions.iter();
        let mut statements = self.statements.iter();
        let mut decisions = self.decisions.iter();
        let mut arms = self.decisions.iter().flat_map(|decision| &decision.arms);
        functions.all(|function| is_probe(function.probe) && is_statement(function.statement))
            && statements.all(|it| is_probe(it.probe) && is_function(it.function))
            && decisions.all(|decision| is_statement(decision.statement))
            && arms.all(|arm| is_probe(arm.probe))
            && self.conditions.iter().all(|it| is_probe(it.probe))
    }
}
