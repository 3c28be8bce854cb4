//! Tells TAP from other text, which may have a line that starts with `ok` too.

use super::line::Line;
use super::prove::{Header, Sequel};

/// One line of TAP is enough at the very start. After other output it takes two that agree.
pub fn recognises(start: &str) -> bool {
    let mut is_first = true;
    let mut has_frame = false;
    let mut has_point = false;
    let mut has_point_one = false;
    for text in start.lines() {
        // What follows is a document's example.
        if text.starts_with("```") {
            return false;
        }
        match Line::of(text) {
            Line::Blank | Line::Comment(_) => continue,
            Line::Version | Line::Plan(_) | Line::BailOut(_) if is_first => return true,
            Line::Plan(_) | Line::BailOut(_) if has_frame => return true,
            Line::Plan(0) if text.to_ascii_lowercase().contains("# skip") => return true,
            Line::Version | Line::Plan(_) => has_frame = true,
            Line::Point(point) => {
                match point.number {
                    Some(1) if is_first && is_usual_first_point(text) => return true,
                    Some(1) => has_point_one = true,
                    Some(2) if has_point_one => return true,
                    _ => {}
                }
                has_point = true;
            }
            Line::BailOut(_) if has_point_one => return true,
            Line::BailOut(_) => {}
            Line::Other => match Header::of(text).map(|it| it.sequel) {
                Some(Sequel::Skipped) if is_first => return true,
                Some(Sequel::Stream) => has_frame = true,
                _ => {}
            },
        }
        if has_frame && has_point {
            return true;
        }
        is_first = false;
    }
    false
}

/// Unlike `ok 1 more thing`.
fn is_usual_first_point(text: &str) -> bool {
    let rest = text.split_once('1').map_or("", |(_, rest)| rest.trim());
    rest.is_empty() || rest.starts_with(['-', '#'])
}
