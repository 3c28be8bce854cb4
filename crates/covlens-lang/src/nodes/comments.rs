//! Finds the lines that `covlens: ignore` comments point at.

use tree_sitter::Node;

use super::{descend, range};
use crate::Unreadable;
use crate::lines::LineIndex;
use crate::markers::{IgnoredLines, Marker};

pub fn ignored_lines(
    source: &[u8],
    lines: &LineIndex,
    root: Node,
) -> Result<IgnoredLines, Unreadable> {
    let mut ignored = IgnoredLines::default();
    let mut words = source.windows(b"covlens".len());
    if !words.any(|word| word.eq_ignore_ascii_case(b"covlens")) {
        return Ok(ignored);
    }

    let mut last_code_line = 0;
    let mut awaits_code = false;
    descend(root, |node, _| {
        let range = range(node);
        let line = lines.line(range.start);
        let text = source.get(node.byte_range()).unwrap_or_default();
        if node.kind() == "comment" {
            match Marker::in_comment(&String::from_utf8_lossy(text)) {
                Some(Marker::Ignore) if line != last_code_line => awaits_code = true,
                Some(marker) => ignored.add(marker, line),
                None => {}
            }
        } else if node.child_count() == 0 && !text.trim_ascii().is_empty() {
            last_code_line = lines.line(range.end);
            if std::mem::take(&mut awaits_code) {
                ignored.add(Marker::Ignore, line);
            }
        }
        true
    });
    ignored.finish()
}
