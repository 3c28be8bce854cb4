//! Whether an attribute is an event's. Only the component knows for sure, so it goes by the name
//! and by the code. To take a text for code would change the program.

use std::collections::HashSet;

use crate::actionscript::syntax::{File, Kind, TokenKind, text_at};

/// The last words in the names of the events of Flash, AIR, Flex and Royale that no text has.
const SURE_WORDS: &str = "added change changed changing click clicked close closed closing commit \
    complete completed down drag drop enter fault initialize over preinitialize press release removed \
    resize scroll up wheel";
/// These may also end the name of a property.
const LIKELY_WORDS: &str = "abort acknowledge activate add begin beginning cancel clear connect create \
    created deactivate disconnect done dropped end ended error exit failed hide in init input invalid \
    invoke load loaded move moving open opened opening out outside pause play playing progress ready \
    remove render resizing result select selected show stage start starting stretch timer unload \
    update updated valid";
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

fn changes_something(spelling: &[u8]) -> bool {
    let is_comparison = matches!(spelling, b"==" | b"!=" | b"<=" | b">=" | b"===" | b"!==");
    (spelling.ends_with(b"=") && !is_comparison) || matches!(spelling, b"++" | b"--" | b"delete")
}

/// For a value that parses as `code`. `names` are the document's ids, functions and variables.
pub fn judge(name: &[u8], code: &File, source: &[u8], names: &HashSet<String>) -> Verdict {
    let spellings = Vec::from_iter(code.tokens.iter().map(|it| text_at(source, &it.bytes)));
    let has = |wanted: &[&str]| wanted.iter().any(|it| spellings.contains(&it.as_bytes()));
    let is_word = |index: usize| code.tokens[index].kind == TokenKind::Word;
    let has_call = (1..spellings.len()).any(|it| spellings[it] == b"(" && is_word(it - 1));
    let has_change = spellings.iter().any(|it| changes_something(it));
    // Some write a handler in braces. Its probe as a binding is valid either way.
    let has_braces = (code.statements.iter()).any(|it| matches!(it.kind, Kind::Block(_)));
    let is_binding = has_braces && (has(&["function"]) || !has(&[";", "if", "for", "var"]));
    if !(has_call || has_change)
        || is_binding
        || spellings[0] == b"@"
        || ends_in_one_of(name, TEXT_WORDS)
    {
        return Verdict::Text;
    }

    let is_known = |index: usize| {
        let word = String::from_utf8_lossy(spellings[index]);
        names.contains(&*word)
            || matches!(
                &*word,
                "this" | "currentState" | "trace" | "true" | "false" | "null"
            )
    };
    let outermost =
        (0..spellings.len()).filter(|&it| is_word(it) && (it == 0 || spellings[it - 1] != b"."));
    let has_empty_call = spellings.windows(2).any(|it| it == [b"(", b")"]);
    let looks_like_code = has_empty_call || has(&[";"]) || (has(&["."]) && is_word(0));
    let is_code = has(&["event"])
        || ends_in_one_of(name, SURE_WORDS)
        || (ends_in_one_of(name, LIKELY_WORDS)
            && (looks_like_code || outermost.clone().any(is_known)))
        || (has_call && outermost.clone().all(is_known));
    match is_code {
        true => Verdict::Code,
        false if looks_like_code || has_change || outermost.clone().any(is_known) => {
            Verdict::Unsure
        }
        false => Verdict::Text,
    }
}
