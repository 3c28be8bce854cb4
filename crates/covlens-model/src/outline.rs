use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::{CodePath, ContentHash, Flow, Flows, Totals};

/// A probe's index in its file. Elements that always run together share one.
pub type Probe = u32;

/// Lines start at 1. Columns start at 0 and count UTF-8 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// From `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub start: Position,
    pub end: Position,
}

impl Span {
    pub fn contains(&self, position: Position) -> bool {
        (self.start..self.end).contains(&position)
    }

    pub fn touches_line(&self, line: u32) -> bool {
        (self.start.line..=self.end.line).contains(&line)
    }
}

/// How much is known about a file, finest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Granularity {
    #[default]
    Probes,
    /// It is drawn from a sketch, in which a line may stand for its statements.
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
    pub keepers: Vec<Keeper>,
    /// `None` unless paths are measured.
    pub flows: Option<Flows>,
    /// Those outside of any function.
    pub top_level_forks: u32,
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
    /// How many more ways than one there are through it, which is its cyclomatic complexity less 1.
    pub forks: u32,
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
    /// The index of the innermost function that evaluates it.
    pub function: Option<u32>,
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

/// Code that may keep a value for later tests, which then use it without reaching what made it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keeper {
    /// The function, or the wrapping statement, whose work is kept.
    pub span: Span,
    /// Fires when a value is stored, if any probe does.
    pub probe: Option<Probe>,
    /// The words by which code outside of `span` gets at the value.
    pub names: Vec<String>,
    /// It looks like a cache, and not only like state.
    pub is_cache: bool,
    /// It keeps the results of a function that it was given.
    pub runs_unknown_code: bool,
    pub sharing: Sharing,
}

/// What shows that a test does not share a keeper's values with others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sharing {
    Unknown,
    /// A store does not add to what other tests stored, so a test that stores has its own value.
    Replaced,
    /// It keeps one value, or one for each object, so a test that stores has made its own. All who
    /// want the value come by the statement that its span starts with.
    SingleValue,
    /// It is a method that keeps values in its object, and these probes fire when one is created.
    PerObject {
        creations: Vec<Probe>,
    },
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

    /// Each element's probe, always in the same order.
    pub fn probes(&self) -> impl Iterator<Item = Probe> {
        let arms = self.decisions.iter().flat_map(|decision| &decision.arms);
        (self.functions.iter().map(|it| it.probe))
            .chain(self.statements.iter().map(|it| it.probe))
            .chain(arms.map(|it| it.probe))
            .chain(self.conditions.iter().map(|it| it.probe))
            .chain(self.keepers.iter().filter_map(|it| it.probe))
            .chain(self.paths().map(|it| it.probe))
    }

    pub fn paths(&self) -> impl Iterator<Item = &CodePath> {
        self.flows.iter().flat_map(Flows::paths)
    }

    /// `None` unless that function's paths are measured.
    pub fn flow_of(&self, function: u32) -> Option<&Flow> {
        let flows = &self.flows.as_ref()?.measured;
        let index = flows.binary_search_by_key(&function, |it| it.function);
        Some(&flows[index.ok()?])
    }

    /// The probes of the paths stay, and stand for nothing.
    pub fn without_paths(&self) -> Self {
        Self {
            flows: None,
            ..self.clone()
        }
    }

    /// All that is not measured, also where that is only a function's paths.
    pub fn all_skipped(&self) -> Vec<Skip> {
        let of_paths = self.flows.iter().flat_map(|it| &it.skipped);
        self.skipped.iter().chain(of_paths).cloned().collect()
    }

    /// The same outline where no two elements share a probe. Probes are numbered as `probes` lists
    /// them.
    pub fn with_own_probes(&self) -> Self {
        let mut split = self.clone();
        let arms = split.decisions.iter_mut().flat_map(|it| &mut it.arms);
        let flows = split.flows.iter_mut().flat_map(|it| &mut it.measured);
        let probes = (split.functions.iter_mut().map(|it| &mut it.probe))
            .chain(split.statements.iter_mut().map(|it| &mut it.probe))
            .chain(arms.map(|it| &mut it.probe))
            .chain(split.conditions.iter_mut().map(|it| &mut it.probe))
            .chain(split.keepers.iter_mut().filter_map(|it| it.probe.as_mut()))
            .chain(flows.flat_map(|it| &mut it.paths).map(|it| &mut it.probe));
        split.probe_count = 0;
        for probe in probes {
            *probe = split.probe_count;
            split.probe_count += 1;
        }
        split.renumber_creations(self);
        split
    }

    /// Each has the probe of a statement in `shared`, and gets that of the same statement here.
    fn renumber_creations(&mut self, shared: &Self) {
        let pairs = shared.statements.iter().zip(&self.statements);
        // Of the statements that shared a probe, the first stands.
        let own: HashMap<_, _> = pairs
            .rev()
            .map(|(old, new)| (old.probe, new.probe))
            .collect();
        for keeper in &mut self.keepers {
            if let Sharing::PerObject { creations } = &keeper.sharing {
                let creations: Option<_> =
                    creations.iter().map(|it| own.get(it).copied()).collect();
                keeper.sharing = creations.map_or(Sharing::Unknown, |creations| {
                    Sharing::PerObject { creations }
                });
            }
        }
    }

    /// Whether every index in it points at something.
    pub fn is_consistent(&self) -> bool {
        let within = |index: Option<u32>, count: usize| index.is_none_or(|i| (i as usize) < count);
        let is_statement = |index| within(index, self.statements.len());
        let is_function = |index| within(index, self.functions.len());
        let is_sound = |flow: &Flow| is_function(Some(flow.function)) && flow.is_consistent();

        self.probes().all(|probe| probe < self.probe_count)
            && self.functions.iter().all(|it| is_statement(it.statement))
            && self.statements.iter().all(|it| is_function(it.function))
            && self.decisions.iter().all(|it| is_statement(it.statement))
            && self.decisions.iter().all(|it| is_function(it.function))
            && self.flows.iter().flat_map(|it| &it.measured).all(is_sound)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_creation_stays_with_its_statement_when_probes_are_split() {
        let start = Position { line: 1, column: 0 };
        let span = Span { start, end: start };
        let statement = |probe| Statement {
            line: 1,
            span,
            function: None,
            probe,
        };
        let keeper = Keeper {
            span,
            probe: None,
            names: Vec::new(),
            is_cache: true,
            runs_unknown_code: false,
            sharing: Sharing::PerObject { creations: vec![1] },
        };
        let shared = Outline {
            probe_count: 2,
            statements: [0, 0, 0, 1].map(statement).into(),
            keepers: vec![keeper],
            ..Outline::default()
        };

        let split = shared.with_own_probes();
        let creations = vec![split.statements[3].probe];
        assert_eq!(split.keepers[0].sharing, Sharing::PerObject { creations });
        assert_eq!(split.with_own_probes(), split);
    }
}
