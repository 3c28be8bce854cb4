//! What CPAN Testers report of the latest release.

mod failures;
mod matrix;

use askama::Template;
use covlens_analysis::cpan::{Cause, Findings, Tally};
use covlens_analysis::words::{causes as words, figures};
use covlens_model::Ratio;
use covlens_model::cpan::Grade;

use crate::table::Table;
use matrix::Matrix;

#[derive(Template)]
#[template(path = "front/cpan.html")]
pub struct Section<'a> {
    /// An error says why there are none.
    reports: Result<Reports<'a>, &'a str>,
}

struct Reports<'a> {
    findings: &'a Findings,
    cards: Vec<Card<'a>>,
    matrix: Matrix<'a>,
    failures: Table,
}

struct Card<'a> {
    cause: &'a Cause,
    message: Option<&'a str>,
}

impl<'a> Section<'a> {
    pub fn of(findings: &'a Result<Findings, String>) -> Self {
        Self {
            reports: findings.as_ref().map(Reports::of).map_err(String::as_str),
        }
    }
}

impl<'a> Reports<'a> {
    fn of(findings: &'a Findings) -> Self {
        let cards = findings.causes.iter().enumerate().map(|(index, cause)| {
            let own = findings
                .failures
                .iter()
                .filter(|it| it.cause == Some(index));
            let message = words::commonest_message(own);
            Card { cause, message }
        });
        Self {
            findings,
            cards: cards.collect(),
            matrix: Matrix::of(&findings.summary.entries),
            failures: failures::table(findings),
        }
    }
}

/// Among the reports that pass or fail.
pub fn passes(findings: &Findings) -> Ratio {
    let covered = findings.summary.count(Grade::Pass) as u64;
    let total = covered + findings.summary.failures().count() as u64;
    Ratio { covered, total }
}

/// The width of a bar, in percent.
fn passing_width(tally: &Tally) -> String {
    format!("{:.1}", 100.0 * (1.0 - tally.failing_share()))
}
