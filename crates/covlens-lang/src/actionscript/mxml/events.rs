//! Whether an attribute is an event's. Only the component knows for sure, so it goes by the name
//! and by the code. To take a text for code would change the program.

use std::collections::HashSet;

use crate::actionscript::syntax::{File, Kind, TokenKind, text_at};

/// The last words in the names of the events of Flash, AIR, Flex and Royale.
const EVENT_WORDS: &str = "abort acknowledge activate add added beginning begin cancel change changed \
    changing clear click clicked close closed closing commit complete completed connect create created \
    deactivate disconnect done down drag drop dropped end ended enter error exit failed fault hide \
    in init initialize input invalid invoke load loaded move moving open opened opening out outside \
    over pause play playing preinitialize press progress ready release remove removed render resize \
    resizing result scroll select selected show stage start starting stretch timer unload up update \
    updated valid wheel";
/// The last words in the names of properties whose text may look like code.
const TEXT_WORDS: &str = "caption class code content data description expression format hint href \
    html label message name placeholder prompt source src string style text tip title type url value";

pub enum Verdict {
    Code,
    Text,
    Unsure,
}

fn ends_in_one_of(name: &[u8], words: &str) -> bool {
    let start = name.iter().rposition(u8::is_ascii_uppercase).unwrap_or(0);
    (words.split(' ')).any(|it| it.as_bytes().eq_ignore_ascii_case(&name[start..]))
}

/// For a value that parses as `code`. `functions` are those that the document's scripts define.
pub fn judge(name: &[u8], code: &File, source: &[u8], functions: &HashSet<String>) -> Verdict {
    let spellings = Vec::from_iter(code.tokens.iter().map(|it| text_at(source, &it.bytes)));
    let has = |wanted: &[&str]| wanted.iter().any(|it| spellings.contains(&it.as_bytes()));
    let is_word = |index: usize| code.tokens[index].kind == TokenKind::Word;
    let callees = (1..spellings.len()).filter(|&it| spellings[it] == b"(" && is_word(it - 1));
    let mut callees = callees
        .map(|it| String::from_utf8_lossy(spellings[it - 1]))
        .peekable();
    let has_call = callees.peek().is_some();
    let has_effect = has_call || has(&["=", "+=", "-=", "*=", "/=", "++", "--"]);
    // Some write a handler in braces. Its probe as a binding is valid either way.
    let has_braces = code
        .statements
        .iter()
        .any(|it| matches!(it.kind, Kind::Block(_)));
    let is_binding = has_braces && (has(&["function"]) || !has(&[";", "if", "for", "var"]));
    if !has_effect || is_binding || ends_in_one_of(name, TEXT_WORDS) {
        return Verdict::Text;
    }
    if ends_in_one_of(name, EVENT_WORDS)
        || has(&["event"])
        || callees.any(|it| functions.contains(&*it))
    {
        return Verdict::Code;
    }
    match has(&[".", "=", "++", "--"]) && is_word(0) {
        true => Verdict::Unsure,
        false => Verdict::Text,
    }
}
