//! The go command's way of quoting lists of words, as in `GOFLAGS`.

use anyhow::{Context, Result};

pub fn split(mut text: &str) -> Vec<String> {
    let mut words = Vec::new();
    loop {
        text = text.trim_start();
        let (word, rest) = match text.chars().next() {
            None => return words,
            Some(quote @ ('"' | '\'')) => text[1..].split_once(quote).unwrap_or((text, "")),
            Some(_) => text.split_once(char::is_whitespace).unwrap_or((text, "")),
        };
        words.push(word.to_owned());
        text = rest;
    }
}

pub fn join(words: &[String]) -> Result<String> {
    let words: Result<Vec<_>> = words.iter().map(|word| quoted(word)).collect();
    Ok(words?.join(" "))
}

pub fn quoted(word: &str) -> Result<String> {
    if !word.contains(char::is_whitespace) {
        return Ok(word.to_owned());
    }
    let quote = ['\'', '"'].into_iter().find(|&it| !word.contains(it));
    let quote = quote.with_context(|| format!("GOFLAGS cannot hold {word}"))?;
    Ok(format!("{quote}{word}{quote}"))
}

/// Whether the word is this flag, with or without a value.
pub fn is_named(word: &str, name: &str) -> bool {
    word.starts_with('-') && word.trim_start_matches('-').split('=').next() == Some(name)
}

/// Removes every `-name=value`, and returns the value that would have held.
pub fn take(flags: &mut Vec<String>, name: &str) -> Option<String> {
    let prefix = format!("{name}=");
    let value_of = |flag: &str| {
        Some(
            flag.trim_start_matches('-')
                .strip_prefix(&prefix)?
                .to_owned(),
        )
    };
    let taken = flags.extract_if(.., |flag| value_of(flag).is_some());
    value_of(&taken.last()?).filter(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_count_only_at_the_start_of_a_word() {
        let words = split(r#" -a='b  "-c='d e'" '-f=g h'"#);
        assert_eq!(words, ["-a='b", "-c='d e'", "-f=g h"]);
        assert_eq!(quoted(&words[1]).unwrap(), r#""-c='d e'""#);
    }

    #[test]
    fn the_last_of_a_repeated_flag_holds() {
        let mut flags = split("-overlay=a -v --overlay=b");
        assert_eq!(take(&mut flags, "overlay").as_deref(), Some("b"));
        assert_eq!(flags, ["-v"]);
    }
}
