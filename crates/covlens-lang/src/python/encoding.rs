//! The encoding that a file declares, as PEP 263 has it. Columns count UTF-8 bytes in CPython's
//! syntax tree whatever the file's encoding, so the text must be decoded as CPython would.

use std::borrow::Cow;

use encoding_rs::Encoding;

use crate::Unreadable;
use crate::lines::LineIndex;

const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

/// The text, and the WHATWG name of its encoding unless that is UTF-8.
pub fn decode(source: &[u8]) -> Result<(Cow<'_, str>, Option<String>), Unreadable> {
    let source = source.strip_prefix(UTF8_BOM).unwrap_or(source);
    let Some(declared) = other_than_utf8(source) else {
        let text = std::str::from_utf8(source).map_err(|error| Unreadable {
            line: LineIndex::new(source).line(error.valid_up_to() as u32),
            reason: "not UTF-8, and no `coding:` comment names its encoding".to_owned(),
        })?;
        return Ok((text.into(), None));
    };

    let unreadable = |problem| Unreadable {
        line: 1,
        reason: format!("declares the encoding {declared}, {problem}; save it as UTF-8"),
    };
    let encoding =
        whatwg_encoding(&declared).ok_or_else(|| unreadable("which is not supported"))?;
    let text = if is_latin1(&declared) {
        encoding_rs::mem::decode_latin1(source)
    } else {
        let decoded = encoding.decode_without_bom_handling_and_without_replacement(source);
        decoded.ok_or_else(|| unreadable("but is not written in it"))?
    };
    Ok((text, Some(encoding.name().to_owned())))
}

/// `text` in the encoding of `source`, which holds all of its characters that are not ASCII.
pub fn encode_like(source: &[u8], text: &str) -> Vec<u8> {
    let declared = other_than_utf8(source).unwrap_or_default();
    let bytes = match whatwg_encoding(&declared) {
        Some(_) if is_latin1(&declared) => encoding_rs::mem::encode_latin1_lossy(text),
        Some(encoding) => encoding.encode(text).0,
        None => text.as_bytes().into(),
    };
    let has_mark = source.starts_with(UTF8_BOM);
    [if has_mark { UTF8_BOM } else { &[] }, &bytes].concat()
}

/// Python's name for the file's encoding, unless that is UTF-8.
pub fn other_than_utf8(source: &[u8]) -> Option<String> {
    let source = source.strip_prefix(UTF8_BOM).unwrap_or(source);
    declared_encoding(source).filter(|name| !is_utf8(name))
}

/// WHATWG reads Latin-1 as Windows-1252, which gives some bytes wider characters.
fn is_latin1(name: &str) -> bool {
    whatwg_encoding(name) == Some(encoding_rs::WINDOWS_1252) && !name.contains("1252")
}

fn is_utf8(name: &str) -> bool {
    name == "utf8" || name == "utf-8" || name.starts_with("utf-8-")
}

fn whatwg_encoding(python_name: &str) -> Option<&'static Encoding> {
    let label = match python_name {
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        "mac-roman" => "macintosh",
        name => name,
    };
    let spellings = [label.to_owned(), label.replace('-', "")];
    let mut known = spellings.iter().map(String::as_bytes);
    known.find_map(Encoding::for_label_no_replacement)
}

fn declared_encoding(source: &[u8]) -> Option<String> {
    for line in source.split(|&byte| byte == b'\n').take(2) {
        let line = String::from_utf8_lossy(line);
        let line = line.trim();
        if !line.is_empty() && !line.starts_with('#') {
            return None;
        }
        let mut mentions = line.split("coding").skip(1);
        if let Some(value) = mentions.find_map(|rest| rest.strip_prefix([':', '='])) {
            let is_in_name = |c: &char| c.is_ascii_alphanumeric() || "-_.".contains(*c);
            let name: String = value.trim_start().chars().take_while(is_in_name).collect();
            if !name.is_empty() {
                return Some(name.to_ascii_lowercase().replace('_', "-"));
            }
        }
    }
    None
}
