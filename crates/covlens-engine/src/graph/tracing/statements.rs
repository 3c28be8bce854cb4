//! What the words of a statement suggest, in any of the graph's languages.

const IMPORT_WORDS: [&str; 4] = ["import", "from", "as", "type"];

pub fn words(code: &str) -> impl Iterator<Item = &str> + Clone {
    let is_border = |it: char| !it.is_alphanumeric() && it != '_' && it != '$';
    code.split(is_border).filter(|it| !it.is_empty())
}

pub fn is_import(code: &str) -> bool {
    match words(code).next() {
        Some("export") => words(code).any(|it| it == "from"),
        first => matches!(first, Some("import" | "from")),
    }
}

/// Each with the module that it comes from.
pub fn imported_names(code: &str) -> Vec<(&str, &str)> {
    if !is_import(code) {
        return Vec::new();
    }
    let quoted = code.split(['\'', '"']).nth(1);
    let module = quoted
        .or(code.split_whitespace().nth(1))
        .unwrap_or_default();
    let names = match code.trim_start().strip_prefix("from ") {
        Some(rest) => rest.split_once(" import").map_or("", |it| it.1),
        None => code.split(['\'', '"']).next().unwrap_or_default(),
    };
    let names = words(names).filter(|it| !IMPORT_WORDS.contains(it));
    names.map(|it| (it, module.trim_end_matches(','))).collect()
}

/// As `rules` in `rules.append(…)`, `rules[0] = …` or `rules := …`.
pub fn subject(code: &str) -> Option<&str> {
    let code = ["const ", "let ", "var "]
        .iter()
        .fold(code.trim_start(), |it, start| it.trim_start_matches(start));
    let first = words(code).next()?;
    let rest = code.strip_prefix(first)?.trim_start();
    rest.starts_with(['.', '[', '=', ':', ',']).then_some(first)
}

/// As `b` in `a as b`.
pub fn alias_of<'c>(code: &'c str, name: &str) -> Option<&'c str> {
    let all = Vec::from_iter(words(code));
    all.windows(3)
        .find(|it| it[0] == name && it[1] == "as")
        .map(|it| it[2])
}

/// As `limit` in `exports.limit = 5` or `{ limit: 5 }`.
pub fn assigned_names(code: &str) -> impl Iterator<Item = &str> {
    let before_signs = code.match_indices([':', '=']).map(|it| &code[..it.0]);
    before_signs
        .filter_map(|it| words(it).last())
        .filter(|it| *it != "exports")
}
