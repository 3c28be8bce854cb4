//! Collects what a report says of one file in one place, in any order and with repeats.

use anyhow::{Result, ensure};
use covlens_model::{Branch, Code, Sketch, SketchedFunction, Span, Stretch, Totals, Way};

use crate::syntax::numbers;
use crate::{Report, limits};

/// Each element with how often it ran. Give only one of `lines`, `statements`, `stretches` and
/// `summary`.
#[derive(Default)]
pub struct Entry {
    pub lines: Vec<(u32, u64)>,
    /// Give these even if there are none, where the format counts statements.
    pub statements: Option<Vec<(Span, u64)>>,
    pub stretches: Option<Vec<(Stretch, u64)>>,
    pub summary: Option<Totals>,
    /// `None` where the format does not measure them.
    pub branches: Option<Vec<(Branch, u64)>>,
    pub functions: Option<Vec<(SketchedFunction, u64)>>,
    pub lacks_missed_lines: bool,
    pub has_only_functions: bool,
}

impl Entry {
    /// For a format that has both, whether or not this file does.
    pub fn with_branches_and_functions() -> Self {
        Self {
            branches: Some(Vec::new()),
            functions: Some(Vec::new()),
            ..Self::default()
        }
    }

    pub fn add_branch(&mut self, line: u32, decision: u32, way: Way, count: u64) {
        let branch = Branch {
            line,
            decision,
            way,
        };
        self.branches.get_or_insert_default().push((branch, count));
    }

    /// For a report that does not say which of a line's branches were taken.
    pub fn add_counted_branches(
        &mut self,
        report: &mut Report,
        line: u32,
        (taken, total): (u32, u32),
    ) -> Result<()> {
        ensure!(taken <= total, "{taken} of {total} branches were taken");
        ensure!(
            total <= limits::BRANCHES_ON_A_LINE,
            "a line has more than {} branches",
            limits::BRANCHES_ON_A_LINE
        );
        report.spell_out(total)?;
        for number in 0..total {
            self.add_branch(line, 0, Way::Counted(number), u64::from(number < taken));
        }
        Ok(())
    }

    pub fn add_function(&mut self, name: &str, line: u32, end_line: Option<u32>, count: u64) {
        let function = SketchedFunction {
            line,
            name: name.to_owned(),
            end_line: end_line.filter(|&it| it >= line),
        };
        self.functions
            .get_or_insert_default()
            .push((function, count));
    }

    /// Tools put code there that has no place in the source. Returns whether there was any.
    pub(crate) fn drop_line_zero(&mut self) -> bool {
        fn drop_from<T>(list: Option<&mut Vec<(T, u64)>>, line_of: fn(&T) -> u32) -> bool {
            list.is_some_and(|list| {
                let count = list.len();
                list.retain(|(it, _)| line_of(it) > 0);
                list.len() < count
            })
        }
        drop_from(Some(&mut self.lines), |&line| line)
            | drop_from(self.statements.as_mut(), |it| it.start.line)
            | drop_from(self.stretches.as_mut(), |it| it.span.start.line)
            | drop_from(self.branches.as_mut(), |it| it.line)
            | drop_from(self.functions.as_mut(), |it| it.line)
    }

    /// Also returns the count of each probe.
    pub(crate) fn into_sketch(self, dialect: &str) -> Result<(Sketch, Vec<u64>)> {
        let mut counts = Vec::with_capacity(self.lines.len());
        let mut sketch = Sketch {
            dialect: dialect.to_owned(),
            lacks_missed_lines: self.lacks_missed_lines,
            ..Sketch::default()
        };
        sketch.code = match (self.summary, self.statements, self.stretches) {
            (Some(totals), ..) => {
                sketch.code = Code::Summary(checked(totals)?);
                return Ok((sketch, counts));
            }
            (_, Some(statements), _) => Code::Statements(distinct(statements, &mut counts)),
            (.., Some(stretches)) => Code::Stretches(distinct(stretches, &mut counts)),
            _ if self.has_only_functions => Code::Unknown,
            _ => Code::Lines(distinct(self.lines, &mut counts)),
        };
        sketch.branches = self.branches.map(|it| distinct(it, &mut counts));
        sketch.functions = self.functions.map(|it| distinct(it, &mut counts));
        numbers::within_line_limit(sketch.last_line().into())?;
        Ok((sketch, counts))
    }
}

fn checked(totals: Totals) -> Result<Totals> {
    let Totals {
        lines,
        statements,
        branches,
        conditions,
        functions,
        paths,
    } = totals;
    let ratios = [lines, statements, branches, conditions, functions, paths];
    for ratio in ratios.into_iter().flatten() {
        let (covered, total) = (ratio.covered, ratio.total);
        ensure!(
            covered <= total,
            "a summary has {covered} of {total} covered"
        );
    }
    Ok(totals)
}

/// Sorts the elements, and appends the sum of each one's counts to `counts`.
fn distinct<T: Ord>(mut counted: Vec<(T, u64)>, counts: &mut Vec<u64>) -> Vec<T> {
    counted.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    counted.dedup_by(|later, first| {
        let is_same = later.0 == first.0;
        if is_same {
            first.1 = first.1.saturating_add(later.1);
        }
        is_same
    });
    counts.extend(counted.iter().map(|it| it.1));
    counted.into_iter().map(|it| it.0).collect()
}
