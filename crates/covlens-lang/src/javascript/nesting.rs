//! Guards the parser, which recurses without a limit, against text deeper than any stack.

use std::thread;

use crate::{MAX_NESTING, STACK_BYTES, Unreadable};

/// More than the parser takes for one token, also in a debug build.
const STACK_BYTES_PER_TOKEN: usize = 16 << 10;
const MAX_STACK_BYTES: usize = 16 * STACK_BYTES;

pub fn too_deep(line: u32) -> Unreadable {
    Unreadable {
        line,
        reason: format!("nested more than {MAX_NESTING} levels deep"),
    }
}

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
        return Err(too_deep(1));
    }
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(needed + STACK_BYTES);
        let worker = builder.spawn_scoped(scope, work).map_err(|_| too_deep(1))?;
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
            _ if byte.is_ascii_whitespace() || (is_in_word && was_in_word) => {}
            _ => open += 1,
        }
        was_in_word = is_in_word;
        most = most.max(open);
    }
    most
}
