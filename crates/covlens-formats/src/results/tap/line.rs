//! Tells what one line of TAP is.

use covlens_model::Outcome;

use crate::results::duration;

pub enum Line<'a> {
    Version,
    Plan(u64),
    Point(Point),
    BailOut(String),
    /// Without its `#`.
    Comment(&'a str),
    Blank,
    /// A subtest's line, or other output.
    Other,
}

pub struct Point {
    pub number: Option<u64>,
    pub description: String,
    pub outcome: Outcome,
    /// Why it is skipped or still to do.
    pub reason: String,
    pub duration_micros: u64,
}

impl<'a> Line<'a> {
    pub fn of(line: &'a str) -> Self {
        let line = line.trim_end();
        let content = line.trim_start();
        if content.is_empty() {
            Self::Blank
        } else if let Some(comment) = content.strip_prefix('#') {
            Self::Comment(comment.strip_prefix(' ').unwrap_or(comment))
        } else if let Some(reason) = after_in_any_case(content, "bail out!") {
            // That of a subtest ends the whole stream too.
            Self::BailOut(unescaped(reason))
        } else if line.strip_prefix("TAP version ").and_then(number).is_some() {
            Self::Version
        } else if let Some(count) = planned_count(line) {
            Self::Plan(count)
        } else {
            Point::of(line).map_or(Self::Other, Self::Point)
        }
    }
}

fn planned_count(line: &str) -> Option<u64> {
    let count = line.strip_prefix("1..")?.split('#').next()?;
    number(count.trim_end())
}

impl Point {
    fn of(line: &str) -> Option<Self> {
        let (is_ok, rest) = match line.strip_prefix("not ok") {
            Some(rest) => (false, rest),
            None => (true, line.strip_prefix("ok")?),
        };
        let is_from_go_test = rest.starts_with("  \t");
        if is_from_go_test || !(rest.is_empty() || rest.starts_with([' ', '\t'])) {
            return None;
        }
        let (rest, time) = split_time(without_brace(rest));
        let (rest, directive) = split_directive(rest);
        let (number, description) = split_number(without_brace(rest).trim());
        let (outcome, reason) = match directive {
            Some((Directive::Skip, reason)) => (Outcome::Skipped, reason),
            _ if is_ok => (Outcome::Passed, ""),
            Some((Directive::Todo, reason)) => (Outcome::ExpectedFailure, reason),
            None => (Outcome::Failed, ""),
        };
        Some(Self {
            number,
            description: unescaped(without_dash(description)),
            outcome,
            reason: unescaped(reason),
            duration_micros: duration::micros(time),
        })
    }
}

/// It opens a buffered subtest.
fn without_brace(text: &str) -> &str {
    text.trim_end().strip_suffix(" {").unwrap_or(text)
}

fn without_dash(description: &str) -> &str {
    let rest = description.strip_prefix('-');
    let rest = rest.filter(|it| it.is_empty() || it.starts_with(char::is_whitespace));
    rest.unwrap_or(description)
}

fn split_time(text: &str) -> (&str, &str) {
    let parts = text.rsplit_once(" # time=");
    let parts = parts.filter(|(_, time)| !time.contains('#'));
    parts.unwrap_or((text, ""))
}

fn split_number(text: &str) -> (Option<u64>, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    match number(word) {
        Some(number) => (Some(number), rest.trim_start()),
        None => (None, text),
    }
}

enum Directive {
    Skip,
    Todo,
}

/// The directive comes with its reason.
fn split_directive(text: &str) -> (&str, Option<(Directive, &str)>) {
    let mut characters = text.char_indices();
    while let Some((index, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if character == '#' {
            let (before, after) = (&text[..index], &text[index + 1..]);
            // With no space on either side it is rather part of a URL.
            let stands_apart = before.ends_with([' ', '\t']) || after.starts_with([' ', '\t']);
            if stands_apart && let Some(directive) = directive(after.trim_start()) {
                return (before, Some(directive));
            }
        }
    }
    (text, None)
}

fn directive(text: &str) -> Option<(Directive, &str)> {
    let (directive, rest) = match after_in_any_case(text, "skip") {
        Some(rest) => (Directive::Skip, rest),
        None => (Directive::Todo, after_in_any_case(text, "todo")?),
    };
    // The word may go on, as in `Skipped:`.
    let reason = rest.trim_start_matches(|it: char| !it.is_whitespace());
    Some((directive, reason))
}

fn number(text: &str) -> Option<u64> {
    let is_digits = text.bytes().all(|it| it.is_ascii_digit());
    text.parse().ok().filter(|_| is_digits)
}

fn after_in_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

fn unescaped(text: &str) -> String {
    let pieces = text.trim().split(r"\\").map(|it| it.replace(r"\#", "#"));
    Vec::from_iter(pieces).join(r"\")
}
