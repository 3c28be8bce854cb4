//! Each function's coverage, complexity and risk.

use std::ops::RangeInclusive;

use covlens_model::{CodePath, FileRecord, Flow, Function, Granularity, Ratio};

use crate::FileCoverage;

/// Below this CRAP score, a function is not worth pointing out.
const RISKY_SCORE: f64 = 10.0;

/// The figures leave out the functions that are nested in it.
pub struct FunctionFigures<'a> {
    pub function: &'a Function,
    pub is_reached: bool,
    pub statements: Ratio,
    pub branches: Ratio,
    pub paths: Option<Ratio>,
    pub flow: Option<&'a Flow>,
}

impl<'a> FunctionFigures<'a> {
    pub fn complexity(&self) -> u32 {
        self.function.forks.saturating_add(1)
    }

    /// A function whose body is an expression may have no statement.
    fn missed_share(&self) -> f64 {
        match self.statements.percent() {
            Some(percent) => 1.0 - percent / 100.0,
            None => f64::from(u8::from(!self.is_reached)),
        }
    }

    /// The Change Risk Anti-Patterns score of Savoia and Evans.
    pub fn crap(&self) -> f64 {
        let complexity = f64::from(self.complexity());
        complexity.powi(2) * self.missed_share().powi(3) + complexity
    }

    pub fn is_risky(&self) -> bool {
        self.missed_share() > 0.0 && self.crap() >= RISKY_SCORE
    }

    pub fn missed_paths(&self, coverage: &FileCoverage) -> Vec<&'a CodePath> {
        let paths = self.flow.iter().flat_map(|flow| &flow.paths);
        paths.filter(|it| coverage.is_missed(it.probe)).collect()
    }
}

/// Other tools' reports do not tell which code and decisions belong to a function.
fn knows_its_functions(file: &FileRecord) -> bool {
    !file.outline.is_sketch()
        && file.outline.probe_count > 0
        && matches!(
            file.outline.granularity,
            Granularity::Probes | Granularity::Functions
        )
}

/// One for each function of the outline. `None` where that is not known.
pub fn function_figures<'a>(coverage: &FileCoverage<'a>) -> Option<Vec<FunctionFigures<'a>>> {
    let outline = knows_its_functions(coverage.file).then_some(&coverage.file.outline)?;
    let figures = (0..).zip(&outline.functions).map(|(index, function)| {
        let flow = outline.flow_of(index);
        FunctionFigures {
            function,
            is_reached: coverage.is_reached(function.probe),
            statements: Ratio::default(),
            branches: Ratio::default(),
            paths: flow.map(|it| coverage.ratio(it.paths.iter().map(|path| path.probe))),
            flow,
        }
    });
    let mut figures = Vec::from_iter(figures);
    for statement in &outline.statements {
        if let Some(index) = statement.function {
            let sum = &mut figures[index as usize].statements;
            *sum = [*sum, coverage.ratio([statement.probe].into_iter())]
                .into_iter()
                .sum();
        }
    }
    for decision in &outline.decisions {
        if let Some(index) = decision.function {
            let arms = coverage.ratio(decision.arms.iter().map(|arm| arm.probe));
            let sum = &mut figures[index as usize].branches;
            *sum = [*sum, arms].into_iter().sum();
        }
    }
    Some(figures)
}

/// That of its functions, and one more for each fork outside of them.
pub fn file_complexity(file: &FileRecord) -> Option<u64> {
    let outline = knows_its_functions(file).then_some(&file.outline)?;
    let of_functions = outline.functions.iter().map(|it| u64::from(it.forks) + 1);
    Some(of_functions.sum::<u64>() + u64::from(outline.top_level_forks))
}

/// For each function of the outline, its lines. Where a report tells only its first, it is taken to
/// last until the next one.
pub fn function_lines(file: &FileRecord) -> Vec<RangeInclusive<u32>> {
    let functions = &file.outline.functions;
    let mut starts = Vec::from_iter(functions.iter().map(|it| it.span.start.line));
    starts.sort();
    let lines = functions.iter().map(|function| {
        let (first, last) = (function.span.start.line, function.span.end.line);
        if !file.outline.is_sketch() || last > first {
            return first..=last;
        }
        let next = starts.get(starts.partition_point(|&it| it <= first));
        first..=next.map_or(u32::MAX, |it| it - 1)
    });
    lines.collect()
}
