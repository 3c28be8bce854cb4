use std::ops::Range;

use covlens_model::{Position, Span};

/// Turns byte offsets into lines and columns. LF, CRLF and a lone CR each end a line.
pub(crate) struct LineIndex {
    starts: Vec<u32>,
}

impl LineIndex {
    pub fn new(text: &[u8]) -> Self {
        let mut starts = vec![0];
        for (offset, &byte) in text.iter().enumerate() {
            if byte == b'\n' || (byte == b'\r' && text.get(offset + 1) != Some(&b'\n')) {
                starts.push(offset as u32 + 1);
            }
        }
        Self { starts }
    }

    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn start_of(&self, line: u32) -> Option<u32> {
        self.starts.get(line as usize - 1).copied()
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line(offset);
        Position {
            line,
            column: offset - self.starts[line as usize - 1],
        }
    }

    pub fn span(&self, bytes: Range<u32>) -> Span {
        Span {
            start: self.position(bytes.start),
            end: self.position(bytes.end),
        }
    }
}
