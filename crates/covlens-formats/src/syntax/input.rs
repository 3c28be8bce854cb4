//! A report's text as a stream that knows its line.

use std::io::{self, BufRead, Cursor, Read};

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::block::{Block, line_ends};
use super::xml;
use crate::limits;

/// A format is told from so much of the start.
const BUFFER_BYTES: u64 = 256 << 10;

pub struct Input<'a> {
    source: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    consumed: usize,
    /// Of all that came before the buffer.
    earlier_lines: usize,
    earlier_bytes: u64,
    piece_start: u64,
    /// As on the classic Mac OS. Otherwise a carriage return may be part of a line, as of a test's name.
    ends_lines_with_cr: bool,
    /// Whether the last line that `for_each_line` gave has no line end.
    pub ends_within_line: bool,
}

impl<'a> Input<'a> {
    pub fn decoding(mut source: impl Read + 'a) -> Result<Self> {
        let mut start = Vec::new();
        source.by_ref().take(1024).read_to_end(&mut start)?;
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(Some(xml::encoding(&start)))
            .bom_override(true)
            .build_with_buffer(Cursor::new(start).chain(source), vec![0; 1 << 16])?;
        Ok(Self {
            source: Box::new(decoded),
            buffer: Vec::new(),
            consumed: 0,
            earlier_lines: 0,
            earlier_bytes: 0,
            piece_start: 0,
            ends_lines_with_cr: false,
            ends_within_line: false,
        })
    }

    /// Consumes nothing.
    pub fn start(&mut self) -> Result<String> {
        Ok(String::from_utf8_lossy(self.fill_buf()?).into_owned())
    }

    pub fn whole(self) -> Result<String> {
        let mut text = String::new();
        let mut rest = self.buffer.chain(self.source).take(limits::JSON_BYTES);
        rest.read_to_string(&mut text)?;
        ensure!(
            rest.limit() > 0,
            "it is larger than {} GiB, the limit for JSON",
            limits::JSON_BYTES >> 30
        );
        Ok(text)
    }

    /// Of the next byte.
    pub fn line(&self) -> usize {
        self.earlier_lines + line_ends(&self.buffer[..self.consumed]) + 1
    }

    /// What is read from here on counts towards the limit on one line or tag.
    pub fn begin_piece(&mut self) {
        self.piece_start = self.earlier_bytes + self.consumed as u64;
    }

    /// Without their ends. Returns the number of the last, and adds its number to an error.
    pub fn for_each_line(&mut self, mut visit: impl FnMut(&str) -> Result<()>) -> Result<usize> {
        self.for_each_block(1, |block| block.for_each_line(&mut visit))
    }

    /// They start small, so that an early fault is found soon, and grow to about `full_bytes`.
    /// Returns the number of the last line.
    pub fn for_each_block(
        &mut self,
        full_bytes: usize,
        mut visit: impl FnMut(Block) -> Result<()>,
    ) -> Result<usize> {
        let mut lines_before = 0;
        let mut chunk = Vec::new();
        loop {
            let least_bytes = (chunk.len() * 2).clamp(1, full_bytes);
            chunk.clear();
            let read = self.read_whole_lines(least_bytes, &mut chunk);
            read.with_context(|| format!("line {}", self.line()))?;
            if chunk.is_empty() {
                return Ok(lines_before + usize::from(self.ends_within_line));
            }
            self.ends_within_line = !chunk.ends_with(b"\n");
            let text = str::from_utf8(&chunk)?;
            visit(Block { text, lines_before })?;
            lines_before += line_ends(&chunk);
        }
    }

    fn read_whole_lines(&mut self, least_bytes: usize, chunk: &mut Vec<u8>) -> io::Result<()> {
        while chunk.len() < least_bytes {
            self.begin_piece();
            let buffered = self.fill_buf()?;
            let count = buffered.len();
            if count == 0 {
                break;
            }
            chunk.extend_from_slice(buffered);
            self.consume(count);
            self.read_until(b'\n', chunk)?;
        }
        Ok(())
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        self.earlier_lines += line_ends(&self.buffer);
        self.earlier_bytes += self.buffer.len() as u64;
        self.buffer.clear();
        self.consumed = 0;
        if self.earlier_bytes > limits::FILE_BYTES {
            let limit = limits::FILE_BYTES >> 30;
            return Err(io::Error::other(format!("it is larger than {limit} GiB")));
        }
        if self.earlier_bytes - self.piece_start > limits::PIECE_BYTES {
            let limit = limits::PIECE_BYTES >> 20;
            let cause = format!("a line, tag or text is longer than {limit} MiB");
            return Err(io::Error::other(cause));
        }
        let mut next = self.source.by_ref().take(BUFFER_BYTES);
        next.read_to_end(&mut self.buffer)?;
        if self.earlier_bytes == 0 {
            let start = self.buffer.trim_ascii_end();
            self.ends_lines_with_cr = !start.contains(&b'\n') && start.contains(&b'\r');
        }
        if self.ends_lines_with_cr {
            let line_ends = self.buffer.iter_mut().filter(|it| **it == b'\r');
            line_ends.for_each(|it| *it = b'\n');
        }
        Ok(())
    }
}

impl Read for Input<'_> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(target)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Input<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.consumed == self.buffer.len() {
            self.refill()?;
        }
        Ok(&self.buffer[self.consumed..])
    }

    #[inline]
    fn consume(&mut self, count: usize) {
        self.consumed += count;
    }
}
