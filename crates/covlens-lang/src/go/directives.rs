//! Finds the comments that some tool obeys, and that are therefore part of a file's meaning.

use std::ops::Range;

use tree_sitter::Node;

use super::syntax;
use crate::markers::Marker;

const PREFIXES: [&str; 6] = [
    "//go:",
    "//line ",
    "/*line ",
    "//export ",
    "//extern ",
    "// Code generated ",
];

pub struct Directive {
    pub range: Range<u32>,
    /// Its text, and as much of its layout as matters.
    pub meaning: String,
    pub announces_output: bool,
}

struct Comment {
    range: Range<u32>,
    text: String,
    starts_line: bool,
    /// No blank line parts it from what follows.
    leads_on: bool,
}

/// In the order of the text.
pub fn find(source: &[u8], root: Node) -> Vec<Directive> {
    let comments = syntax::all_of_kind(root, "comment").into_iter();
    let comments = Vec::from_iter(comments.map(|it| Comment::at(source, it.byte_range())));

    let declarations = syntax::parts(root);
    let outputs = (declarations.iter()).filter_map(|&it| expected_output(source, it, &comments));
    let passages: Vec<_> = outputs.chain(preamble(source, &declarations)).collect();
    let package_start = declarations.first().map_or(0, Node::start_byte);
    let directives = comments.into_iter().filter_map(|comment| {
        let Range { start, end } = comment.range;
        let passage = passages.iter().find(|it| it.contains(&start));
        let leads_on = match passage {
            Some(passage) => comment.leads_on && end < passage.end,
            // Go overlooks one of these in the package's own comment.
            None if is_old_build_line(&comment.text) => {
                !has_blank_line(source.get(end as usize..package_start).unwrap_or_default())
            }
            None => false,
        };
        (passage.is_some() || is_directive(&comment.text)).then(|| Directive {
            meaning: format!("{} {leads_on} {}", comment.starts_line, comment.text),
            announces_output: comment.announces_output(),
            range: comment.range,
        })
    });
    directives.collect()
}

impl Comment {
    fn at(source: &[u8], range: Range<usize>) -> Self {
        let is_break = |byte: &&u8| **byte == b'\n';
        let mut before = source[..range.start].iter().rev();
        let last_mark = before.find(|it| !b" \t\r".contains(it));
        let after = source[range.end..].iter();
        let breaks_after = after
            .take_while(|it| it.is_ascii_whitespace())
            .filter(is_break);
        let text = String::from_utf8_lossy(&source[range.clone()]);
        let lines: Vec<_> = text.lines().map(str::trim_end).collect();
        Self {
            text: lines.join("\n"),
            starts_line: last_mark.is_none_or(|it| is_break(&it))
                || &source[..range.start] == "\u{feff}".as_bytes(),
            leads_on: breaks_after.count() < 2,
            range: range.start as u32..range.end as u32,
        }
    }

    fn announces_output(&self) -> bool {
        let text = self.text[2..].trim_start().to_ascii_lowercase();
        text.starts_with("output:") || text.starts_with("unordered output:")
    }
}

fn is_directive(comment: &str) -> bool {
    PREFIXES.iter().any(|prefix| comment.starts_with(prefix))
        || is_old_build_line(comment)
        || Marker::in_comment(comment).is_some()
}

fn is_old_build_line(comment: &str) -> bool {
    comment[2..].trim_start().starts_with("+build")
}

fn has_blank_line(text: &[u8]) -> bool {
    let mut later_lines = text.split_inclusive(|&byte| byte == b'\n').skip(1);
    later_lines.any(|line| line.trim_ascii().is_empty())
}

/// An example's output counts only if it opens the last group of comments. So the comments that
/// join it from above matter too, as do all after it.
fn expected_output(source: &[u8], function: Node, comments: &[Comment]) -> Option<Range<u32>> {
    let name = function.child_by_field_name("name")?;
    source[name.byte_range()].strip_prefix(b"Example")?;
    let body = syntax::range(function.child_by_field_name("body")?);
    let first = comments.partition_point(|it| it.range.start < body.start);
    let end = comments.partition_point(|it| it.range.start < body.end);
    let comments = &comments[first..end];

    let output = comments.iter().position(Comment::announces_output)?;
    let mut start = comments[output].range.start;
    for above in comments[..output].iter().rev() {
        let between = &source[above.range.end as usize..start as usize];
        if !(above.starts_line && above.leads_on && between.trim_ascii().is_empty()) {
            break;
        }
        start = above.range.start;
    }
    Some(start..comments.last()?.range.end)
}

/// Where the comments are C code.
fn preamble(source: &[u8], declarations: &[Node]) -> Option<Range<u32>> {
    let imports_c = |declaration: &&Node| {
        let mut words = source[declaration.byte_range()].windows(3);
        declaration.kind() == "import_declaration" && words.any(|it| it == b"\"C\"")
    };
    let last = declarations.iter().rfind(imports_c)?;
    Some(syntax::range(declarations[0]).end..syntax::range(*last).end)
}
