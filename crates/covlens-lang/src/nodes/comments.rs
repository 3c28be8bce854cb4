//! Finds the lines that `covlens: ignore` comments point at.

use tree_sitter::Node;

use super::{descend, range};
use crate::Unreadable;
use crate::lines::LineIndex;
use crate::markers::{IgnoredLines, MarkerScan};

pub fn ignored_lines(
    source: &[u8],
    lines: &LineIndex,
    root: Node,
) -> Result<IgnoredLines, Unreadable> {
    let mut scan = MarkerScan::default();
    if MarkerScan::is_needed(source) {
        descend(root, |node, _| {
            let text = source.get(node.byte_range()).unwrap_or_default();
            if node.kind() == "comment" {
                scan.comment(
                    &String::from_utf8_lossy(text),
                    lines.line(range(node).start),
                );
            } else if node.child_count() == 0 && !text.trim_ascii().is_empty() {
                scan.code(lines.span(range(node)));
            }
            true
        });
    }
    scan.finish()
}
