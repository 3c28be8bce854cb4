//! An outline as another tool reports it, or as different outlines of one file have it in common.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::{
    Arm, ContentHash, Decision, Function, FunctionForm, Granularity, Outline, Position, Probe,
    Ratio, Skip, Span, Statement, Totals,
};

const LACKS_MISSED_LINES: &str = "its report lists only the lines that ran";
/// Far above any report's limit, and low enough to count on from.
const MAX_LINE: u32 = 1 << 30;

/// Each element has its own probe: first those of `code`, then the branches, then the functions.
/// All lists are sorted, and hold nothing twice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sketch {
    /// The format that it comes from. Only within one do equal names mean the same branch.
    pub dialect: String,
    pub code: Code,
    /// `None` where they were not measured.
    pub branches: Option<Vec<Branch>>,
    pub functions: Option<Vec<SketchedFunction>>,
    pub lacks_missed_lines: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Code {
    #[default]
    Unknown,
    Lines(Vec<u32>),
    Statements(Vec<Span>),
    Stretches(Vec<Stretch>),
    /// Nothing but figures, which stand for the branches and functions too.
    Summary(Totals),
}

/// Statements that run one after another, and are counted as one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stretch {
    pub span: Span,
    pub statement_count: u32,
    pub lines: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Branch {
    pub line: u32,
    /// Tells the decisions of one line apart.
    pub decision: u32,
    pub way: Way,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Way {
    /// The report says only how many were taken. Those get the lowest numbers.
    Counted(u32),
    Numbered(u32),
    /// Reads after "never", as in "never true".
    Named(Box<str>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SketchedFunction {
    pub line: u32,
    pub name: String,
    pub end_line: Option<u32>,
}

impl Code {
    pub fn probe_count(&self) -> usize {
        match self {
            Self::Unknown | Self::Summary(_) => 0,
            Self::Lines(lines) => lines.len(),
            Self::Statements(spans) => spans.len(),
            Self::Stretches(stretches) => stretches.len(),
        }
    }

    /// Each line with a probe that tells of it, sorted.
    pub fn lines(&self) -> Vec<(u32, Probe)> {
        let mut lines: Vec<(u32, Probe)> = match self {
            Self::Unknown | Self::Summary(_) => Vec::new(),
            Self::Lines(lines) => lines.iter().copied().zip(0..).collect(),
            Self::Statements(spans) => spans.iter().map(|it| it.start.line).zip(0..).collect(),
            Self::Stretches(stretches) => (stretches.iter().zip(0..))
                .flat_map(|(it, probe)| it.lines.iter().map(move |&line| (line, probe)))
                .collect(),
        };
        lines.sort_unstable();
        lines
    }
}

impl Sketch {
    pub fn all_branches(&self) -> &[Branch] {
        self.branches.as_deref().unwrap_or_default()
    }

    pub fn all_functions(&self) -> &[SketchedFunction] {
        self.functions.as_deref().unwrap_or_default()
    }

    pub fn first_branch_probe(&self) -> Probe {
        self.code.probe_count() as Probe
    }

    pub fn first_function_probe(&self) -> Probe {
        self.first_branch_probe() + self.all_branches().len() as Probe
    }

    pub fn probe_count(&self) -> u32 {
        self.first_function_probe() + self.all_functions().len() as Probe
    }

    /// The highest that it mentions.
    pub fn last_line(&self) -> u32 {
        let end_of = |span: &Span| span.start.line.max(span.end.line);
        let of_code = match &self.code {
            Code::Unknown | Code::Summary(_) => None,
            Code::Lines(lines) => lines.last().copied(),
            Code::Statements(spans) => spans.iter().map(end_of).max(),
            Code::Stretches(stretches) => stretches.iter().map(|it| end_of(&it.span)).max(),
        };
        let of_branches = self.all_branches().last().map(|it| it.line);
        let functions = self.all_functions().iter();
        let of_functions = functions.map(|it| it.end_line.unwrap_or(it.line)).max();
        of_code.max(of_branches).max(of_functions).unwrap_or(0)
    }

    /// Whether it is sorted and its lines can exist, which all that is drawn from it relies on.
    pub fn is_consistent(&self) -> bool {
        let is_code_sorted = match &self.code {
            Code::Unknown | Code::Summary(_) => true,
            Code::Lines(lines) => lines.is_sorted(),
            Code::Statements(spans) => spans.is_sorted(),
            Code::Stretches(stretches) => stretches.is_sorted_by_key(|it| it.span),
        };
        let (branches, functions) = (self.all_branches(), self.all_functions());
        let mut lines = (self.code.lines().into_iter().map(|(line, _)| line))
            .chain(branches.iter().map(|it| it.line))
            .chain(functions.iter().map(|it| it.line));
        is_code_sorted
            && branches.is_sorted()
            && functions.is_sorted_by_key(|it| it.line)
            && lines.all(|line| (1..=MAX_LINE).contains(&line))
            && self.last_line() <= MAX_LINE
    }

    pub fn skipped(&self) -> Vec<Skip> {
        let skip = self.lacks_missed_lines.then(|| Skip {
            line: 1,
            reason: LACKS_MISSED_LINES.to_owned(),
        });
        Vec::from_iter(skip)
    }

    /// Over the probes for which `verdict` says whether they were reached.
    pub fn totals(&self, verdict: impl Fn(Probe) -> Option<bool>) -> Totals {
        let ratio = |from: Probe, to: Probe| Ratio::count((from..to).filter_map(&verdict));
        let (branches, functions) = (self.first_branch_probe(), self.first_function_probe());
        let by_line = || {
            let lines = self.code.lines();
            let lines = lines.chunk_by(|a, b| a.0 == b.0);
            Ratio::count(lines.filter_map(|line| line.iter().filter_map(|it| verdict(it.1)).max()))
        };
        let (lines, statements) = match &self.code {
            Code::Summary(totals) => return *totals,
            Code::Unknown => (None, None),
            Code::Lines(_) => (Some(ratio(0, branches)), None),
            Code::Statements(_) => (Some(by_line()), Some(ratio(0, branches))),
            Code::Stretches(stretches) => (Some(by_line()), Some(weighed(stretches, &verdict))),
        };
        Totals {
            lines,
            statements,
            branches: self.branches.as_ref().map(|_| ratio(branches, functions)),
            functions: (self.functions.as_ref()).map(|_| ratio(functions, self.probe_count())),
            ..Totals::default()
        }
    }

    /// With the same probes.
    pub fn outline(&self) -> Outline {
        let mut statements = self.statements();
        let last_line = statements.last().map_or(0, |it| it.line);
        let functions = self.outlined_functions(last_line);
        place_in_functions(&mut statements, &functions);
        Outline {
            granularity: match self.code {
                Code::Unknown => Granularity::Functions,
                Code::Summary(totals) => Granularity::Summary(totals),
                _ => Granularity::Lines,
            },
            probe_count: self.probe_count(),
            decisions: self.decisions(&statements),
            functions,
            statements,
            skipped: self.skipped(),
            ..Outline::default()
        }
    }

    fn statements(&self) -> Vec<Statement> {
        let statement = |(line, probe): (u32, Probe)| Statement {
            line,
            span: match &self.code {
                Code::Statements(spans) => spans[probe as usize],
                _ => Span::of_lines(line, line),
            },
            function: None,
            probe,
        };
        self.code.lines().into_iter().map(statement).collect()
    }

    fn decisions(&self, statements: &[Statement]) -> Vec<Decision> {
        let mut probes = self.first_branch_probe()..;
        let branches = self.all_branches();
        let decisions = branches.chunk_by(|a, b| (a.line, a.decision) == (b.line, b.decision));
        let decisions = decisions.map(|ways| {
            let line = ways[0].line;
            let before = statements.partition_point(|it| it.line <= line);
            let nearest = before.checked_sub(1);
            let holder = nearest.filter(|&it| statements[it].span.touches_line(line));
            let arms = ways.iter().zip(&mut probes).map(|(branch, probe)| Arm {
                label: branch.way.label(ways.len()),
                probe,
            });
            Decision {
                span: Span::of_lines(line, line),
                statement: holder.map(|it| it as u32),
                function: None,
                arms: arms.collect(),
            }
        });
        decisions.collect()
    }

    /// One whose end is not known is taken to run up to the next.
    fn outlined_functions(&self, last_line: u32) -> Vec<Function> {
        let sketched = self.all_functions();
        let mut namesakes: HashMap<&str, u32> = HashMap::new();
        let numbered = (self.first_function_probe()..).zip(sketched);
        let functions = numbered.map(|(probe, function)| {
            let next = sketched.get(sketched.partition_point(|it| it.line <= function.line));
            let end_line = function.end_line.or(next.map(|it| it.line - 1));
            let count = namesakes.entry(&function.name).or_default();
            *count += 1;
            Function {
                name: function.name.clone(),
                namesakes_before: *count - 1,
                form: FunctionForm::Block,
                body_hash: ContentHash([0; 16]),
                line: function.line,
                span: Span::of_lines(
                    function.line,
                    end_line.unwrap_or(last_line).max(function.line),
                ),
                statement: None,
                forks: 0,
                probe,
            }
        });
        functions.collect()
    }
}

impl Way {
    fn label(&self, way_count: usize) -> String {
        match self {
            Self::Counted(_) => format!("took one of its {way_count} branches"),
            Self::Numbered(number) => format!("took branch {number}"),
            Self::Named(name) => name.to_string(),
        }
    }
}

impl Span {
    /// For code of which only the lines are known.
    fn of_lines(first: u32, last: u32) -> Self {
        let start_of = |line| Position { line, column: 0 };
        Self {
            start: start_of(first),
            end: start_of(last),
        }
    }
}

fn weighed(stretches: &[Stretch], verdict: impl Fn(Probe) -> Option<bool>) -> Ratio {
    let mut ratio = Ratio::default();
    for (probe, stretch) in (0..).zip(stretches) {
        if let Some(is_reached) = verdict(probe) {
            let count = u64::from(stretch.statement_count);
            ratio.total += count;
            ratio.covered += count * u64::from(is_reached);
        }
    }
    ratio
}

/// Both are sorted by line.
fn place_in_functions(statements: &mut [Statement], functions: &[Function]) {
    let mut waiting = (0..).zip(functions).peekable();
    let mut open: Vec<(u32, &Function)> = Vec::new();
    for statement in statements {
        let line = statement.line;
        while let Some(begun) = waiting.next_if(|(_, it)| it.line <= line) {
            open.push(begun);
        }
        while open.pop_if(|(_, it)| it.span.end.line < line).is_some() {}
        statement.function = open.last().map(|(index, _)| *index);
    }
}
