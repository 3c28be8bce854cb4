//! Limits on coverage, from `--fail-under` and the settings, and whether they are met.

use std::fmt;

use anyhow::{Result, bail, ensure};
use covlens_analysis::{FileCoverage, changed_ratio};
use covlens_engine::team::Thresholds;
use covlens_engine::{Change, Percentage, Threshold};
use covlens_model::{ProjectPath, Ratio, Record};

use crate::EXIT_GATE;
use crate::answer::Standing;
use crate::output::{figures, terminal};

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Total,
    Changed,
}

pub struct Gate {
    pub measure: Measure,
    /// No path means the whole project.
    pub paths: Vec<String>,
    pub lines: Ratio,
    pub required: f64,
}

impl Gate {
    pub fn total(paths: &[String], lines: Ratio, required: f64) -> Self {
        Self {
            measure: Measure::Total,
            paths: paths.to_vec(),
            lines,
            required,
        }
    }

    /// Over the changed lines of the files that it `holds_for`.
    pub fn changed(
        change: &Change,
        paths: &[String],
        holds_for: impl Fn(&ProjectPath) -> bool,
        required: f64,
        is_lenient: bool,
    ) -> Result<Self> {
        // To leave such a file out would let any change to it pass.
        if let Some(path) = change.unjudged.iter().find(|path| holds_for(path)) {
            let path = terminal::inert(path.as_str());
            bail!(
                "a gate cannot judge the change to {path}, which is not measured; mend that, or \
                 list it under `ignore` in covlens.toml and record again"
            );
        }
        let files = change.files.iter().filter(|file| holds_for(&file.path));
        Ok(Self {
            measure: Measure::Changed,
            paths: paths.to_vec(),
            lines: changed_ratio(files, is_lenient),
            required,
        })
    }

    pub fn is_met(&self) -> bool {
        self.lines.percent().is_none_or(|it| it >= self.required)
    }

    /// Such as `changed lines in src`.
    fn subject(&self) -> String {
        let lines = match self.measure {
            Measure::Total => "lines",
            Measure::Changed => "changed lines",
        };
        match self.paths.is_empty() {
            true => lines.to_owned(),
            false => format!("{lines} in {}", self.paths.join(", ")),
        }
    }
}

impl fmt::Display for Gate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = self.subject();
        if self.lines.total == 0 {
            return write!(formatter, "there are no executable {subject}");
        }
        let relation = if self.is_met() {
            "at least"
        } else {
            "less than"
        };
        write!(
            formatter,
            "{} of the {subject} are covered, {relation} the {}% required",
            figures::percent(Some(self.lines)),
            self.required
        )
    }
}

pub fn parse_percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().unwrap_or(f64::NAN);
    Ok(Percentage::try_from(number)?.0)
}

pub fn on_totals(thresholds: &[Threshold], record: &Record) -> Vec<Gate> {
    let gates = thresholds.iter().filter_map(|threshold| {
        let required = threshold.total?;
        Some(Gate::total(
            threshold.paths,
            threshold.total_lines(record),
            required,
        ))
    });
    gates.collect()
}

pub fn on_total_of_build(thresholds: &Thresholds, record: &Record) -> Option<Gate> {
    let files = record.files.iter();
    let lines = files.map(|it| FileCoverage::of(record, it).totals().gated());
    Some(Gate::total(&[], lines.sum(), thresholds.total?))
}

pub fn on_change(thresholds: &[Threshold], change: &Change, is_lenient: bool) -> Result<Vec<Gate>> {
    let gates = thresholds.iter().filter_map(|threshold| {
        let holds_for = |path: &ProjectPath| threshold.holds_for(path);
        let is_lenient = threshold.lenient.unwrap_or(is_lenient);
        Some(Gate::changed(
            change,
            threshold.paths,
            holds_for,
            threshold.changed?,
            is_lenient,
        ))
    });
    gates.collect()
}

/// Fails if a verdict would mean nothing.
pub fn require_sound(gates: &[Gate], standing: &Standing) -> Result<()> {
    if !gates.is_empty() {
        standing.require_fit_for_gate()?;
    }
    for gate in gates.iter().filter(|it| it.measure == Measure::Total) {
        standing.require_all_lines()?;
        ensure!(
            gate.lines.total > 0,
            "a gate cannot judge the {}: no line was measured",
            gate.subject()
        );
    }
    Ok(())
}

/// Names the gates that failed, and returns the exit status.
pub fn conclude(gates: &[Gate]) -> u8 {
    let mut status = 0;
    for gate in gates.iter().filter(|gate| !gate.is_met()) {
        terminal::error(&gate.to_string());
        status = EXIT_GATE;
    }
    status
}
