//! Guards the parser, which recurses without a limit, against text deeper than any stack.

use std::thread;

use crate::{STACK_BYTES, Unreadable};

/// More than the parser takes for one token, also in a debug build.
const STACK_BYTES_PER_TOKEN: usize = 16 << 10;
const MAX_STACK_BYTES: usize = 16 * STACK_BYTES;

/// A statement may go on over a line break near one of these.
const JOINING_WORDS: [&str; 17] = [
    "as",
    "await",
    "delete",
    "do",
    "else",
    "extends",
    "for",
    "if",
    "in",
    "instanceof",
    "keyof",
    "new",
    "satisfies",
    "typeof",
    "void",
    "while",
    "with",
];

/// Runs `work` on a stack that is large enough to parse `source`.
pub fn with_stack_for<T: Send>(
    source: &[u8],
    work: impl FnOnce() -> Result<T, Unreadable> + Send,
) -> Result<T, Unreadable> {
    let needed = most_open_tokens(source).saturating_mul(STACK_BYTES_PER_TOKEN);
    if needed <= STACK_BYTES / 2 {
        return work();
    }
    if needed > MAX_STACK_BYTES {
        return Err(Unreadable::too_deep(1));
    }
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(needed + STACK_BYTES);
        let worker = builder
            .spawn_scoped(scope, work)
            .map_err(|_| Unreadable::too_deep(1))?;
        let result = worker.join();
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Overestimates how many tokens the parser is in the middle of at once: at each level of
/// brackets, all since the last separator.
fn most_open_tokens(source: &[u8]) -> usize {
    let mut open_at_brackets = Vec::new();
    let mut open = 0;
    let mut most = 0;
    let mut was_in_word = false;
    // Where the current line starts, and how many brackets were open there.
    let mut line_start = (0, 0);
    for (offset, &byte) in source.iter().enumerate() {
        let is_in_word = byte.is_ascii_alphanumeric() || !byte.is_ascii();
        match byte {
            b'(' | b'[' | b'{' => {
                open += 1;
                open_at_brackets.push(open);
            }
            b')' | b']' | b'}' => open = open_at_brackets.pop().unwrap_or(open),
            b';' | b',' if !source[offset + 1..].trim_ascii_start().starts_with(b"else") => {
                open = open_at_brackets.last().copied().unwrap_or(0);
            }
            b'\n' => {
                let (start, brackets) = line_start;
                if brackets == open_at_brackets.len()
                    && ends_without_semicolon(&source[start..offset], &source[offset + 1..])
                {
                    open = open_at_brackets.last().copied().unwrap_or(0);
                }
                line_start = (offset + 1, open_at_brackets.len());
            }
            _ if byte.is_ascii_whitespace() || (is_in_word && was_in_word) => {}
            _ => open += 1,
        }
        was_in_word = is_in_word;
        most = most.max(open);
    }
    most
}

/// Whether `line` plainly is a whole statement, given the text after it.
fn ends_without_semicolon(line: &[u8], rest: &[u8]) -> bool {
    let line = line.trim_ascii();
    let ends_with_value = |last: &u8| last.is_ascii_alphanumeric() || b")]}'\"`".contains(last);
    let starts_with_word = |text: &[u8]| text.first().is_some_and(u8::is_ascii_alphabetic);
    if !starts_with_word(line) || !line.last().is_some_and(ends_with_value) {
        return false;
    }
    let rest = rest.trim_ascii_start();
    let is_gap = |byte: &u8| !byte.is_ascii_alphanumeric();
    let mut words = line.split(is_gap).chain(rest.split(is_gap).take(1));
    starts_with_word(rest)
        && !words.any(|word| JOINING_WORDS.iter().any(|it| it.as_bytes() == word))
}
