use std::collections::HashMap;

use covlens_model::{
    Arm, Condition, ContentHash, Decision, Function, FunctionForm, Outline, Probe, Skip, Span,
    Statement,
};

/// Grows an outline while an instrumenter walks a tree, and keeps track of where it is.
#[derive(Default)]
pub(crate) struct OutlineBuilder {
    outline: Outline,
    /// The names of the classes and functions around the current place.
    scope: Vec<String>,
    function: Option<u32>,
    statement: Option<u32>,
    functions_named: HashMap<String, u32>,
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
    pub fn new_probe(&mut self) -> Probe {
        self.outline.probe_count += 1;
        self.outline.probe_count - 1
    }

    /// Adds a statement. Decisions and functions that follow belong to it.
    pub fn statement(&mut self, line: u32, span: Span, probe: Probe) {
        self.statement = Some(self.outline.statements.len() as u32);
        self.outline.statements.push(Statement {
            line,
            span,
            function: self.function,
            probe,
        });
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
            self.outline.decisions.push(Decision {
                span,
                statement: self.statement,
                arms,
            });
        }
    }

    pub fn condition(&mut self, span: Span, probe: Probe) {
        self.outline.conditions.push(Condition { span, probe });
    }

    pub fn skip(&mut self, line: u32, reason: String) {
        self.outline.skipped.push(Skip { line, reason });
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
        self.outline
    }
}

pub(crate) fn arm(label: impl Into<String>, probe: Probe) -> Arm {
    Arm {
        label: label.into(),
        probe,
    }
}
