//! A function's statements, in so far as they bear on its paths. `S` is a site.

use super::{Constant, Test};

pub struct Body<S> {
    pub parts: Vec<Part<S>>,
    /// After its last statement.
    pub end: S,
    pub end_line: u32,
}

pub struct Part<S> {
    pub line: u32,
    /// The names by which `break` and `continue` know it.
    pub labels: Vec<String>,
    /// No path through it is listed.
    pub is_ignored: bool,
    pub shape: Shape<S>,
}

pub enum Shape<S> {
    /// It takes no jump, and may change any variable.
    Plain,
    /// It does nothing but give variables these values.
    Assign {
        values: Vec<(String, Constant)>,
        /// They end with the block.
        is_declaration: bool,
    },
    /// It ends the program.
    Halt,
    /// The sites of these two are passed once their operand has its value.
    Return(S),
    Throw(S),
    Break(Option<String>, S),
    Continue(Option<String>, S),
    Goto(String, S),
    /// The target of some `Goto`.
    Label(String),
    Block(Vec<Part<S>>),
    If {
        condition: Condition<S>,
        then: Body<S>,
        otherwise: Vec<Part<S>>,
    },
    Loop {
        /// `None` if only a jump from its body ends it.
        condition: Option<Condition<S>>,
        body: Body<S>,
        /// What runs when it ends without a `break`.
        otherwise: Vec<Part<S>>,
    },
    /// A loop with its test at the end. The condition's site is passed when the test holds.
    Repeat {
        body: Vec<Part<S>>,
        condition: Condition<S>,
        test_line: u32,
    },
    Switch {
        cases: Vec<Case<S>>,
        unmatched: Option<S>,
        takes_break: bool,
    },
    Try {
        body: Body<S>,
        handlers: Vec<Clause<S>>,
        /// What runs if nothing was thrown.
        otherwise: Option<Body<S>>,
        finally: Option<Clause<S>>,
    },
    /// After an exception in the body, control may still go on, and then passes `resumed`.
    Shield {
        body: Vec<Part<S>>,
        resumed: S,
        /// Whether it is there for that purpose.
        is_meant_to_resume: bool,
    },
}

pub struct Condition<S> {
    pub test: Test,
    /// Passed when the test fails.
    pub site: S,
}

pub struct Clause<S> {
    pub line: u32,
    /// Before its first statement.
    pub entry: S,
    pub body: Body<S>,
}

pub struct Case<S> {
    pub clause: Clause<S>,
    pub falls_through: bool,
}

impl<S> Part<S> {
    pub fn at(line: u32, shape: Shape<S>) -> Self {
        Self {
            line,
            labels: Vec::new(),
            is_ignored: false,
            shape,
        }
    }

    /// A statement with an initializer, whose names end with it.
    pub fn preceded_by(self, initializer: Option<Shape<S>>) -> Self {
        let Some(initializer) = initializer else {
            return self;
        };
        let first = Self {
            is_ignored: self.is_ignored,
            ..Self::at(self.line, initializer)
        };
        Self::at(self.line, Shape::Block(vec![first, self]))
    }
}
