//! Shortens texts and lists.

const SHORT_COMMIT: usize = 7;

pub fn short_commit(commit: &str) -> String {
    format!("{commit:.SHORT_COMMIT$}")
}

/// At most `limit` characters, and a mark if there were more.
pub fn clipped(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// At most `limit` items, and then how many more there are.
pub fn first_few(items: impl ExactSizeIterator<Item = String>, limit: usize) -> Vec<String> {
    let rest = and_more(items.len(), limit);
    items.take(limit).chain(rest).collect()
}

/// For a warning: "a, b, c, and 2 more".
pub fn some_names(names: impl ExactSizeIterator<Item = impl ToString>) -> String {
    const SHOWN: usize = 3;
    first_few(names.map(|it| it.to_string()), SHOWN).join(", ")
}

/// What ends a list of `count` items of which only `shown` are named.
pub fn and_more(count: usize, shown: usize) -> Option<String> {
    (count > shown).then(|| format!("and {} more", count - shown))
}

/// It would be unseen, drive a terminal, or show the rest of a line in another order than it has.
pub fn is_deceptive(character: char) -> bool {
    let turns_direction = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    turns_direction || (character.is_control() && character != '\t')
}
