//! The forms by which Node finds the named exports of a CommonJS file without running it.
//!
//! It matches them token by token, so a probe inside one would make the export vanish.

const LONGEST_FORM_BYTES: usize = 600;

/// A getter that passes on another object's property, or the loop that `export *` compiles to.
pub fn is_read_by_export_lexer(call: &str) -> bool {
    if !call.starts_with("Object.") || call.len() > LONGEST_FORM_BYTES {
        return false;
    }
    let call = call
        .split_whitespace()
        .collect::<String>()
        .replace("module.exports", "exports");
    let is_in_path =
        |character: char| character.is_alphanumeric() || "_$.[]'\";".contains(character);
    if call.starts_with("Object.defineProperty(exports,") {
        let returned = call
            .split_once("(){return")
            .and_then(|(_, rest)| rest.split_once('}'));
        return returned.is_some_and(|(path, _)| path.chars().all(is_in_path));
    }
    let copies_to_exports = call.contains("exports[") || call.contains("defineProperty(exports,");
    call.starts_with("Object.keys(") && call.contains(").forEach(function(") && copies_to_exports
}
