//! The comments that keep code from being mutated. They read the same in every language.

use std::collections::BTreeSet;
use std::ops::Range;

use covlens_model::{Block, Position};

use crate::Unreadable;
use crate::lines::LineIndex;

enum Marker {
    Statement,
    Start,
    End,
    /// Stryker's range may run to the end of the file.
    OpenStart,
}

impl Marker {
    fn in_comment(comment: &str) -> Option<Self> {
        let lower = comment.to_lowercase();
        lower.split(['#', '/', '*', ';', '\n']).find_map(|part| {
            let words = part.split(|character: char| !character.is_alphanumeric());
            let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
            match words[..] {
                ["covlens" | "pragma", "no", "mutate", "start", ..] => Some(Self::Start),
                ["covlens" | "pragma", "no", "mutate", "end", ..] => Some(Self::End),
                ["covlens" | "pragma", "no", "mutate", ..] => Some(Self::Statement),
                ["mutant", "skip", "begin", ..] => Some(Self::Start),
                ["mutant", "skip", "end", ..] => Some(Self::End),
                ["stryker", "disable", "next", "line", "all", ..] => Some(Self::Statement),
                ["stryker", "disable", "all", ..] => Some(Self::OpenStart),
                ["stryker", "restore", "all", ..] => Some(Self::End),
                _ => None,
            }
        })
    }
}

pub struct Marked {
    /// Each with the blocks of the statements that start on it.
    lines: BTreeSet<u32>,
    line_ranges: Stretches,
}

impl Marked {
    /// `comments` are in the order of the text.
    pub fn find(
        text: &str,
        lines: &LineIndex,
        comments: &[Range<u32>],
    ) -> Result<Self, Unreadable> {
        let mut marked_lines = BTreeSet::new();
        let mut ranges = Vec::new();
        let mut open: Option<(u32, bool)> = None;
        for (index, bytes) in comments.iter().enumerate() {
            let line = lines.line(bytes.start);
            match Marker::in_comment(&text[bytes.start as usize..bytes.end as usize]) {
                Some(Marker::Statement) if follows_code(text, lines, bytes.start) => {
                    marked_lines.insert(line);
                }
                Some(Marker::Statement) => {
                    marked_lines.insert(lines.line(code_after(text, &comments[index..])));
                }
                Some(Marker::Start) => open = open.or(Some((line, true))),
                Some(Marker::OpenStart) => open = open.or(Some((line, false))),
                Some(Marker::End) => ranges.extend(open.take().map(|(it, _)| it..line + 1)),
                None => {}
            }
        }
        if let Some((line, true)) = open {
            let reason = "`no-mutate-start` needs a `no-mutate-end`, and `MUTANT_SKIP_BEGIN` a `MUTANT_SKIP_END`".to_owned();
            return Err(Unreadable { line, reason });
        }
        ranges.extend(open.map(|(line, _)| line..u32::MAX));
        Ok(Self {
            lines: marked_lines,
            line_ranges: Stretches::of(ranges),
        })
    }

    pub fn covers(&self, tree: &Block, position: Position) -> bool {
        let mut nodes = tree.nodes_around(position);
        self.line_ranges.contains(position.line)
            || self.lines.contains(&position.line)
            || nodes.any(|node| {
                let first_block = node.blocks.first().map(|it| it.span.start.line);
                let head_ends = first_block.unwrap_or(node.span.start.line);
                let mut head = node.lines.iter().take_while(|&&line| line <= head_ends);
                head.any(|line| self.lines.contains(line))
            })
    }
}

fn follows_code(text: &str, lines: &LineIndex, offset: u32) -> bool {
    let line_start = offset - lines.position(offset).column;
    let before = &text[line_start as usize..offset as usize];
    !before.trim_start_matches('\u{feff}').trim().is_empty()
}

/// The offset of the first code after the first of `comments`.
fn code_after(text: &str, comments: &[Range<u32>]) -> u32 {
    let mut offset = comments[0].start;
    for comment in comments {
        if comment.start > offset {
            break;
        }
        offset = (text.len() - text[comment.end as usize..].trim_start().len()) as u32;
    }
    offset
}

/// Ranges that may overlap, in a form that is quick to search.
pub struct Stretches(Vec<Range<u32>>);

impl Stretches {
    pub fn of(mut ranges: Vec<Range<u32>>) -> Self {
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|later, earlier| {
            let overlaps = later.start <= earlier.end;
            if overlaps {
                earlier.end = earlier.end.max(later.end);
            }
            overlaps
        });
        Self(ranges)
    }

    pub fn contains(&self, number: u32) -> bool {
        let index = self.0.partition_point(|range| range.end <= number);
        self.0.get(index).is_some_and(|it| it.contains(&number))
    }
}
