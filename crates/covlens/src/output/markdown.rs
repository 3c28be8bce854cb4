//! Puts users' text into GitHub's Markdown so that it stays text.

use super::terminal;

/// Keeps text from being read as markup, a table cell's end, a link or a mention.
pub fn escape(text: &str) -> String {
    let characters: Vec<char> = terminal::inert(text).chars().collect();
    let is_word_at = |index: usize| characters.get(index).is_some_and(|it| it.is_alphanumeric());
    let mut escaped = String::new();
    for (index, &character) in characters.iter().enumerate() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '@' => escaped.push_str("@&#8203;"),
            '.' if escaped.ends_with("www") => escaped.push_str("&#8203;."),
            '/' if escaped.ends_with(':') => escaped.push_str("&#8203;/"),
            // Inside a word, as in most file names, an underscore is no emphasis.
            '_' if index > 0 && is_word_at(index - 1) && is_word_at(index + 1) => escaped.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => {
                escaped.extend(['\\', character])
            }
            other => escaped.push(other),
        }
    }
    escaped
}

pub fn warning(text: &str) -> String {
    format!("> **Warning:** {}\n", escape(text))
}

/// In a fence that nothing in `code` can close.
pub fn code_block(language: &str, code: &str) -> String {
    let longest_run = code.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{code}{fence}\n")
}
