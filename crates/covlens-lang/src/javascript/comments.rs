//! The comments that leave code out: ours, and those of Istanbul, c8, V8 and Node.

use std::collections::{HashMap, HashSet};

use oxc_ast::Comment;
use oxc_parser::Token;

use crate::Unreadable;
use crate::lines::LineIndex;
use crate::markers::{IgnoredLines, Marker};

#[derive(Default)]
pub struct Exclusions {
    pub whole_file: bool,
    /// What starts on these lines is left out.
    pub lines: IgnoredLines,
    /// What starts at these offsets is left out.
    pub nodes: HashSet<u32>,
    /// The offsets of `if` statements whose one arm is left out.
    pub true_arms: HashSet<u32>,
    pub false_arms: HashSet<u32>,
    /// By the offset of a node, that of the first hint about it.
    pub hint_offsets: HashMap<u32, u32>,
}

/// Where a comment lies among the code.
struct Place {
    line: u32,
    follows_code: bool,
    next_token: u32,
    next_token_line: u32,
}

pub fn exclusions(
    text: &str,
    lines: &LineIndex,
    comments: &[Comment],
    tokens: &[Token],
) -> Result<Exclusions, Unreadable> {
    let mut found = Exclusions::default();
    let mut foreign_range_start = None;
    let end = text.len() as u32;
    for comment in comments {
        let content = comment.content_span().source_text(text);
        let (before, after) =
            tokens.split_at(tokens.partition_point(|it| it.start() < comment.span.start));
        let line = lines.line(comment.span.start);
        let next_token = after.first().map_or(end, Token::start);
        let place = Place {
            line,
            follows_code: before.last().is_some_and(|it| lines.line(it.end()) == line),
            next_token,
            next_token_line: lines.line(next_token),
        };

        let words = content.trim_start_matches(['*', '!']).split_whitespace();
        match words.take(4).collect::<Vec<_>>()[..] {
            ["istanbul" | "c8" | "v8", "ignore", "start", ..]
            | ["node:coverage", "disable", ..] => {
                foreign_range_start.get_or_insert(line);
            }
            ["istanbul" | "c8" | "v8", "ignore", "stop", ..] | ["node:coverage", "enable", ..] => {
                if let Some(start) = foreign_range_start.take() {
                    found.ignore_lines(start, line);
                }
            }
            [
                tool @ ("istanbul" | "c8" | "v8" | "node:coverage"),
                "ignore",
                what,
                ref rest @ ..,
            ] => {
                let count = rest.first().and_then(|word| word.parse().ok());
                let count = count.map(|count: u32| count.min(lines.line(end)));
                found.add_hint(tool, what, count, &place);
                if tool == "istanbul" {
                    found
                        .hint_offsets
                        .entry(next_token)
                        .or_insert(comment.span.start);
                }
            }
            _ => match Marker::in_comment(content) {
                Some(Marker::Ignore) if !place.follows_code => {
                    found.nodes.insert(place.next_token);
                }
                Some(marker) => found.lines.add(marker, line),
                None => {}
            },
        }
    }
    if let Some(start) = foreign_range_start {
        found.ignore_lines(start, lines.line(end));
    }
    found.lines = found.lines.finish()?;
    Ok(found)
}

impl Exclusions {
    fn ignore_lines(&mut self, first: u32, last: u32) {
        for line in first..=last {
            self.lines.add(Marker::Ignore, line);
        }
    }

    /// Istanbul's hints are about the next node, and the others' about lines.
    fn add_hint(&mut self, tool: &str, what: &str, count: Option<u32>, place: &Place) {
        let ends_a_line_of_code = place.follows_code && place.next_token_line > place.line;
        match (what.trim_end_matches([':', ',']), count) {
            ("file", _) => self.whole_file = true,
            ("if", _) => self.true_arms.extend([place.next_token]),
            ("else", _) => self.false_arms.extend([place.next_token]),
            ("next", Some(count)) if tool != "istanbul" => {
                self.ignore_lines(place.line + 1, place.line + count);
            }
            ("next", _) if tool != "istanbul" && ends_a_line_of_code => {
                self.ignore_lines(place.line, place.line);
            }
            ("next", _) => self.nodes.extend([place.next_token]),
            _ => {}
        }
    }
}
