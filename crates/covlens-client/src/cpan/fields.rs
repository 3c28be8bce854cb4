//! The values in replies, as testers and Perl's JSON writers really give them.

use anyhow::{Result, anyhow};
use covlens_model::cpan::Time;
use jiff::Timestamp;
use serde::{Deserialize, Deserializer};
use serde_bytes::ByteBuf;
use serde_json::value::RawValue;

const LONGEST_TEXT: usize = 200;

/// A string, or a number as it is spelled, since 1.10 is not 1.1. Anything else is empty.
#[derive(Default)]
pub struct Text(pub String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = <&RawValue>::deserialize(deserializer)?.get();
        Ok(Self(match json.as_bytes() {
            [b'0'..=b'9', ..] => json.to_owned(),
            // As bytes, since a test's output may hold half of a surrogate pair.
            [b'"', ..] => {
                let bytes: ByteBuf =
                    serde_json::from_str(json).map_err(serde::de::Error::custom)?;
                String::from_utf8_lossy(&bytes).into_owned()
            }
            _ => String::new(),
        }))
    }
}

impl Text {
    pub fn time(&self) -> Option<Time> {
        let time: Timestamp = self.0.parse().ok()?;
        Some(format!("{time:.0}"))
    }
}

/// One short line, with nothing that could drive a terminal or turn the direction of writing.
pub fn plain(text: &str) -> String {
    let turns_direction = |it| matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let words = text
        .split_whitespace()
        .flat_map(|it| it.chars().chain([' ']));
    let harmless = words.filter(|&it| !it.is_control() && !turns_direction(it));
    let line = String::from_iter(harmless.take(LONGEST_TEXT));
    line.trim().to_owned()
}

pub fn parse<'a, T: Deserialize<'a>>(json: &'a str, what: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| {
        let cause = plain(&error.to_string());
        anyhow!("the reply is not {what}: {cause}")
    })
}
