//! The Test Anything Protocol, versions 12 to 14: one stream, or several one after another.

mod detection;
mod diagnostics;
mod line;
mod prove;
mod stream;

use std::mem;

use anyhow::{Result, ensure};
use covlens_model::Outcome;

use self::detection::recognises;
use self::diagnostics::Diagnostics;
use self::line::{Line, Point};
use self::prove::{Header, Sequel};
use self::stream::Stream;
use crate::format::Reader;
use crate::syntax::Input;
use crate::{Format, Kind, Report, TestResult};

pub const FORMAT: Format = Format {
    name: "tap",
    kind: Kind::Results,
    reader: Reader::Text { recognises, read },
};

const REASON_CHARACTERS: usize = 200;

struct Reading<'a> {
    report: &'a mut Report,
    stream: Stream,
    diagnostics: Diagnostics,
}

fn read(input: &mut Input, report: &mut Report) -> Result<()> {
    report.has_local_test_names = true;
    let mut reading = Reading {
        report,
        stream: Stream::default(),
        diagnostics: Diagnostics::default(),
    };
    let last_line = input.for_each_line(|line| {
        reading.take(line);
        Ok(())
    })?;
    let stream = &reading.stream;
    ensure!(
        stream.has_begun(),
        "from line 1 to {last_line} it has no plan and no test"
    );
    ensure!(
        stream.has_plan() || stream.has_bailed_out || !input.ends_within_line,
        "line {last_line}: it is cut short within the line, and has no plan"
    );
    reading.end_stream();
    Ok(())
}

impl Reading<'_> {
    fn take(&mut self, text: &str) {
        let last = self.report.results.last_mut();
        if self.diagnostics.take_yaml(text, last) {
            return;
        }
        match Line::of(text) {
            Line::Blank => {}
            Line::Comment(comment) => {
                let last = self.report.results.last_mut();
                self.diagnostics.take_comment(comment, last);
            }
            line => {
                self.diagnostics.end();
                self.take_statement(line, text);
            }
        }
    }

    fn take_statement(&mut self, line: Line, text: &str) {
        let is_under_prove = self.stream.file.is_some();
        match line {
            Line::Version => {
                if self.stream.has_content() {
                    self.end_stream();
                }
                self.stream.has_version = true;
            }
            Line::Other => self.take_from_prove(text),
            _ if self.stream.has_bailed_out => {}
            Line::Plan(count) => {
                if self.stream.has_plan() {
                    self.end_stream();
                }
                self.stream.set_plan(count);
            }
            _ if is_under_prove && self.stream.is_complete() && prove::is_approval(text) => {}
            Line::Point(point) => self.add_point(point),
            Line::BailOut(reason) => {
                self.stream.has_bailed_out = true;
                self.add_bail_out(&reason);
            }
            Line::Blank | Line::Comment(_) => {}
        }
    }

    fn take_from_prove(&mut self, text: &str) {
        // Amid a plain stream, what looks like a header is something that a test printed.
        let may_be_header =
            self.stream.file.is_some() || self.stream.is_complete() || !self.stream.has_content();
        if may_be_header && let Some(header) = Header::of(text) {
            self.begin_file(header);
        } else if let Some(status) = prove::exit_status(text) {
            self.stream.exit_status = Some(status);
        } else if let Some(reason) = prove::bail_out_reason(text) {
            self.add_bail_out(reason);
        }
    }

    fn begin_file(&mut self, Header { file, sequel }: Header) {
        self.end_stream();
        self.stream.file = Some(file.to_owned());
        if sequel != Sequel::Stream {
            self.stream.set_plan(0);
        }
        if sequel == Sequel::PassedUnseen {
            let gap = format!("the tests of {file} are not listed, as `prove` ran without -v");
            self.report.gaps.push(gap);
        }
    }

    fn add_point(&mut self, point: Point) {
        // Under `prove`, only a header starts a stream.
        if self.stream.file.is_none() && self.stream.ends_before(point.number) {
            self.end_stream();
        }
        let number = self.stream.add_point(point.number);
        self.stream.has_failure |= point.outcome == Outcome::Failed;
        self.report.results.push(TestResult {
            id: match point.description.is_empty() {
                true => number.to_string(),
                false => point.description,
            },
            outcome: point.outcome,
            duration_micros: point.duration_micros,
            message: Some(point.reason).filter(|it| !it.is_empty()),
        });
        self.diagnostics.begin();
    }

    fn add_bail_out(&mut self, reason: &str) {
        let mut gap = "the tests bailed out".to_owned();
        if !reason.is_empty() {
            gap.push_str(": ");
            gap.extend(reason.chars().take(REASON_CHARACTERS));
        }
        // Some versions of `prove` tell of it twice.
        if self.report.gaps.last() != Some(&gap) {
            self.report.gaps.push(gap);
        }
    }

    fn end_stream(&mut self) {
        self.report.gaps.extend(mem::take(&mut self.stream).gap());
    }
}
