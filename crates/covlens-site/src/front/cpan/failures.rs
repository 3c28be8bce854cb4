//! The newest failures, each with its script.

use covlens_analysis::cpan::{Failure, Findings, locale_name};
use covlens_analysis::words::causes as words;

use crate::links::Link;
use crate::table::{Cell, Column, Row, Table};

pub fn table(findings: &Findings) -> Table {
    let titles = [
        "Date", "Report", "Perl", "System", "Locale", "Cause", "Failed", "Script",
    ];
    let columns = titles.map(Column::text).into();
    let rows = findings.failures.iter().map(|it| row(findings, it));
    Table::new(("cpan-failures", "failures"), columns, rows.collect(), None)
}

fn row(findings: &Findings, failure: &Failure) -> Row {
    let (entry, report) = (&failure.entry, failure.report.as_ref());
    let brief = |text: String| {
        Cell::Brief(Link {
            text,
            address: None,
        })
    };
    let system = format!("{} {}", words::system(&entry.osname), entry.osvers);
    let locale = report.and_then(|it| it.locale.as_ref()).map(locale_name);
    let output = report.filter(|it| !it.failed_tests.is_empty() || it.message.is_some());
    let cells = [
        words::day(entry).map(|it| brief(it.to_owned())),
        Some(Cell::Brief(Link {
            text: words::grade(entry.grade),
            address: entry.guid.as_ref().map(words::report_address),
        })),
        entry.perl.as_ref().map(|it| brief(it.to_string())),
        Some(Cell::Remarked(system, entry.platform.clone())),
        locale.map(Cell::Text),
        findings.cause_of(failure).map(words::title).map(Cell::Text),
        output.map(|it| {
            let message = it.message.clone().unwrap_or_default();
            Cell::Remarked(it.failed_tests.join(", "), message)
        }),
        failure
            .script
            .as_ref()
            .map(|it| Cell::Download(it.name.clone())),
    ];
    Row::from_iter(cells.map(|it| it.unwrap_or(Cell::Empty)))
}
