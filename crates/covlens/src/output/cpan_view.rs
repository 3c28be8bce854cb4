//! Each cause of a release's failures, with its evidence and its newest failures.

use covlens_analysis::cpan::{Cause, Confidence, Failure};
use covlens_analysis::words::causes as words;
use covlens_analysis::words::text::and_more;
use covlens_engine::cpan::Answer;

use super::figures::counted;
use super::table::{Align, Table};
use super::terminal::{BAD, FAINT, FAIR, STRONG, inert, styled};

const FAILURES_SHOWN: usize = 5;
const COLUMNS: [(&str, Align); 5] = [
    ("Date", Align::Left),
    ("Grade", Align::Left),
    ("Perl", Align::Left),
    ("System", Align::Left),
    ("Script", Align::Left),
];

pub fn render(answer: &Answer) -> String {
    let (findings, summary) = (&answer.findings, &answer.findings.summary);
    let release = format!("{} {}", summary.dist, summary.release.version);
    let mut text = format!("{}: {}\n", styled(STRONG, release), words::grades(summary));
    if findings.failures.is_empty() {
        return format!("{text}{}\n", words::without_failures(summary));
    }
    let listed_under = |cause: Option<usize>| {
        Vec::from_iter(findings.failures.iter().filter(|it| it.cause == cause))
    };
    for (index, cause) in findings.causes.iter().enumerate() {
        text += &format!("\n{}\n", heading(cause));
        text += &indented(&evidence(cause));
        text += &indented(&newest(&listed_under(Some(index)), cause.failures()));
    }
    let unplaced = listed_under(None);
    if !unplaced.is_empty() {
        text += &format!("\n{}\n", styled(STRONG, "Cause not known"));
        text += &indented(&newest(&unplaced, unplaced.len()));
    }
    if findings.scripts().next().is_some() {
        text += &format!(
            "\nThe scripts are in {}/; run one with sh.\n",
            answer.folder
        );
    }
    text
}

fn heading(cause: &Cause) -> String {
    let style = match cause.confidence {
        Confidence::High => BAD,
        Confidence::Medium => FAIR,
        Confidence::Low => FAINT,
    };
    let badge = styled(style, format!("[{} confidence]", cause.confidence.name()));
    let title = styled(STRONG, inert(&words::title(cause)));
    format!("{title}  {badge}  {}", counted(cause.failures(), "failure"))
}

fn evidence(cause: &Cause) -> String {
    let sides = words::sides(cause).into_iter();
    let sides = sides.map(|(label, tally)| format!("{label}: {}", words::outcomes(tally)));
    let lines = sides.chain(words::remarks(cause));
    lines.map(|it| inert(&it) + "\n").collect()
}

/// `count` takes in those that are too old to be listed.
fn newest(failures: &[&Failure], count: usize) -> String {
    if failures.is_empty() {
        return String::new();
    }
    let shown = &failures[..failures.len().min(FAILURES_SHOWN)];
    let mut table = Table::new(&COLUMNS);
    for Failure { entry, script, .. } in shown {
        let cells = [
            words::day(entry).unwrap_or("-"),
            &words::grade(entry.grade),
            entry.perl.as_ref().map_or("-", |it| it.as_str()),
            words::system(&entry.osname),
            script.as_ref().map_or("-", |it| &it.name),
        ];
        table.add(cells.map(str::to_owned));
    }
    let mut text = String::new();
    if let Some(message) = words::commonest_message(failures.iter().copied()) {
        text += &format!("{} {}\n", styled(FAINT, "Commonest error:"), inert(message));
    }
    text += &table.render();
    text.extend(and_more(count, shown.len()).map(|it| styled(FAINT, it)));
    text
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}
