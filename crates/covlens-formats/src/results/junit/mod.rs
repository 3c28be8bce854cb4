//! JUnit's XML, in the dialects of the many runners that write it.

mod id;
mod verdict;

use anyhow::Result;

use self::id::Suite;
use self::verdict::{Remark, Verdict};
use super::duration;
use crate::format::Reader;
use crate::syntax::xml::{self, Element, Opening, Step};
use crate::syntax::{Input, quoted};
use crate::{Format, Kind, Report, TestResult};

pub const FORMAT: Format = Format {
    name: "junit",
    kind: Kind::Results,
    reader: Reader::Xml { recognises, read },
};

fn recognises(opening: &Opening) -> bool {
    ["testsuites", "testsuite"].contains(&&*opening.root)
}

/// The elements that are open, outermost first.
#[derive(Default)]
struct Reading {
    suites: Vec<Suite>,
    cases: Vec<Case>,
    remarks: Vec<Remark>,
}

struct Case {
    /// Among the report's results.
    index: usize,
    verdict: Verdict,
}

fn read(input: &mut Input, report: &mut Report) -> Result<()> {
    let mut reading = Reading::default();
    xml::walk(input, |step| match step {
        Step::Open(element) => reading.open(&element, report),
        Step::Close { name, text, .. } => {
            reading.close(name, text, report);
            Ok(())
        }
    })
}

impl Reading {
    fn open(&mut self, element: &Element, report: &mut Report) -> Result<()> {
        match element.name {
            "testsuite" => self.suites.push(Suite::of(element)?),
            "testcase" => self.open_case(element, report)?,
            _ => self.remarks.extend(Remark::of(element)?),
        }
        Ok(())
    }

    fn open_case(&mut self, element: &Element, report: &mut Report) -> Result<()> {
        let [time] = element.attributes(["time"])?;
        let verdict = Verdict::of(element)?;
        let index = report.results.len();
        report.results.push(TestResult {
            id: id::of(element, &self.suites)?,
            outcome: verdict.outcome(),
            duration_micros: time.map_or(0, |it| duration::micros(&it)),
            message: None,
        });
        self.cases.push(Case { index, verdict });
        Ok(())
    }

    fn close(&mut self, name: &str, text: &str, report: &mut Report) {
        match name {
            "testsuite" => drop(self.suites.pop()),
            "testcase" => {
                if let Some(Case { index, verdict }) = self.cases.pop() {
                    report.results[index].outcome = verdict.outcome();
                    report.results[index].message = verdict.into_message();
                }
            }
            "stackTrace" => {
                if let Some(remark) = self.remarks.last_mut() {
                    remark.add_text(text);
                }
            }
            _ => {
                if let Some(mut remark) = self.remarks.pop_if(|it| it.element == name) {
                    remark.add_text(text);
                    self.add_remark(remark, report);
                }
            }
        }
    }

    fn add_remark(&mut self, remark: Remark, report: &mut Report) {
        if let Some(case) = self.cases.last_mut() {
            case.verdict.add(remark);
        } else if ["failure", "error"].contains(&&*remark.element) {
            let subject = match self.suites.last() {
                Some(suite) if !suite.name.is_empty() => format!("the suite {}", suite.name),
                _ => "the run".to_owned(),
            };
            let cause = remark.message.lines().next();
            let cause = cause.map_or(String::new(), |it| format!(": {}", quoted(it)));
            let gap = format!("{subject} failed outside any test{cause}");
            report.gaps.push(gap);
        }
    }
}
