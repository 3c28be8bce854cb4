use std::collections::{HashMap, HashSet};

use covlens_model::{
    Arm, CodePath, Condition, ContentHash, Decision, Flow, Flows, Function, FunctionForm, Jump,
    Outline, Position, Probe, Skip, Span, Start, Statement,
};

use crate::Mode;

/// Grows an outline while an instrumenter walks a tree, and keeps track of where it is.
#[derive(Default)]
pub(crate) struct OutlineBuilder {
    outline: Outline,
    /// The names of the classes and functions around the current place.
    scope: Vec<String>,
    function: Option<u32>,
    statement: Option<u32>,
    functions_named: HashMap<String, u32>,
    /// Only kept where paths are measured.
    statement_starts: HashSet<Position>,
}

pub(crate) struct FunctionHead<'a> {
    pub name: &'a str,
    pub form: FunctionForm,
    pub body_hash: ContentHash,
    pub line: u32,
    pub span: Span,
}

/// The place to go back to when a function or class ends.
#[must_use]
pub(crate) struct Outer {
    function: Option<u32>,
    statement: Option<u32>,
}

impl OutlineBuilder {
    pub fn new(mode: Mode) -> Self {
        let mut builder = Self::default();
        builder.outline.flows = (mode == Mode::WithPaths).then(Flows::default);
        builder
    }

    pub fn measures_paths(&self) -> bool {
        self.outline.flows.is_some()
    }

    pub fn new_probe(&mut self) -> Probe {
        self.new_probes(1)
    }

    /// Returns the first.
    pub fn new_probes(&mut self, count: u32) -> Probe {
        self.outline.probe_count += count;
        self.outline.probe_count - count
    }

    /// Adds a statement. Decisions and functions that follow belong to it.
    pub fn statement(&mut self, line: u32, span: Span, probe: Probe) {
        self.statement = Some(self.outline.statements.len() as u32);
        if self.measures_paths() {
            self.statement_starts.insert(span.start);
        }
        self.outline.statements.push(Statement {
            line,
            span,
            function: self.function,
            probe,
        });
    }

    pub fn has_statement_at(&self, start: Position) -> bool {
        self.statement_starts.contains(&start)
    }

    pub fn current_statement(&self) -> Option<u32> {
        self.statement
    }

    /// Goes back to a compound statement after one of its blocks.
    pub fn resume_statement(&mut self, statement: Option<u32>) {
        self.statement = statement;
    }

    /// Adds a decision, unless ignore markers have left it fewer than two ways out.
    pub fn decision(&mut self, span: Span, arms: Vec<Arm>) {
        if arms.len() >= 2 {
            self.forks(arms.len() - 1);
            self.outline.decisions.push(Decision {
                span,
                statement: self.statement,
                function: self.function,
                arms,
            });
        }
    }

    /// Adds to the complexity. A decision does so by itself.
    pub fn forks(&mut self, count: usize) {
        let forks = match self.function {
            Some(index) => &mut self.outline.functions[index as usize].forks,
            None => &mut self.outline.top_level_forks,
        };
        *forks += count as u32;
    }

    pub fn condition(&mut self, span: Span, probe: Probe) {
        self.outline.conditions.push(Condition { span, probe });
    }

    pub fn skip(&mut self, line: u32, reason: String) {
        self.outline.skipped.push(Skip { line, reason });
    }

    fn function_index(&self) -> u32 {
        self.function.expect("only a function has paths")
    }

    pub fn function_line(&self) -> u32 {
        self.outline.functions[self.function_index() as usize].line
    }

    pub fn flow(&mut self, starts: Vec<Start>, jumps: Vec<Jump>, paths: Vec<CodePath>) {
        let flow = Flow {
            function: self.function_index(),
            starts,
            jumps,
            paths,
        };
        self.outline
            .flows
            .get_or_insert_default()
            .measured
            .push(flow);
    }

    pub fn skip_paths(&mut self, reason: &str) {
        let skip = Skip {
            line: self.function_line(),
            reason: format!("the paths of `{}`, since {reason}", self.scope.join(".")),
        };
        self.outline
            .flows
            .get_or_insert_default()
            .skipped
            .push(skip);
    }

    pub fn enter_class(&mut self, name: &str) -> Outer {
        self.scope.push(name.to_owned());
        Outer {
            function: self.function,
            statement: self.statement,
        }
    }

    pub fn enter_function(&mut self, head: FunctionHead, probe: Probe) -> Outer {
        let outer = self.enter_class(head.name);
        let name = self.scope.join(".");
        let namesakes = self.functions_named.entry(name.clone()).or_default();
        self.function = Some(self.outline.functions.len() as u32);
        self.outline.functions.push(Function {
            name,
            namesakes_before: *namesakes,
            form: head.form,
            body_hash: head.body_hash,
            line: head.line,
            span: head.span,
            statement: self.statement,
            forks: 0,
            probe,
        });
        *namesakes += 1;
        outer
    }

    pub fn leave(&mut self, outer: Outer) {
        self.scope.pop();
        self.function = outer.function;
        self.statement = outer.statement;
    }

    pub fn finish(mut self) -> Outline {
        // Instrumenters find these in the order of evaluation, and readers want that of the text.
        let decisions = &mut self.outline.decisions;
        decisions.sort_by_key(|decision| decision.span.start);
        let conditions = &mut self.outline.conditions;
        conditions.sort_by_key(|condition| condition.span.start);
        if let Some(flows) = &mut self.outline.flows {
            flows.measured.sort_by_key(|flow| flow.function);
        }
        self.outline
    }
}

pub(crate) fn arm(label: impl Into<String>, probe: Probe) -> Arm {
    Arm {
        label: label.into(),
        probe,
    }
}
