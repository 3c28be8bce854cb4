//! Which files other than Go's own a build takes in. Where in doubt, the answer is yes.

/// The go command builds these into the package of their folder.
const NATIVE_EXTENSIONS: [&str; 18] = [
    "c", "cc", "cpp", "cxx", "f", "f90", "for", "h", "hh", "hpp", "hxx", "inc", "m", "s", "swig",
    "swigcxx", "sx", "syso",
];
/// Through cgo, these may come in as well, and from any folder.
const LINKED_EXTENSIONS: [&str; 8] = ["a", "def", "dylib", "inl", "ipp", "o", "so", "tcc"];

pub fn embeds(source: &[u8], relative: &str) -> bool {
    let name = relative.rsplit('/').next().unwrap_or(relative);
    let extension = name.rsplit_once('.').map_or("", |(_, it)| it);
    let is_among = |list: &[&str]| list.iter().any(|it| it.eq_ignore_ascii_case(extension));
    let is_native = is_among(&NATIVE_EXTENSIONS);
    if is_native && name == relative {
        return true;
    }

    let source = String::from_utf8_lossy(source);
    let imports_c = |line: &str| {
        line.trim_start_matches("import")
            .trim_start()
            .starts_with("\"C\"")
    };
    if source.lines().any(imports_c)
        && (is_native || is_among(&LINKED_EXTENSIONS) || source.contains(name))
    {
        return true;
    }
    let lists = (source.lines()).filter_map(|it| it.trim_start().strip_prefix("//go:embed"));
    lists.flat_map(patterns).any(|it| takes_in(it, relative))
}

fn patterns(mut list: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        list = list.trim_start();
        let parts = match list.chars().next()? {
            quote @ ('"' | '`') => list[1..].split_once(quote),
            _ => list.split_once(char::is_whitespace),
        };
        let pattern;
        (pattern, list) = parts.unwrap_or((list, ""));
        Some(pattern.strip_prefix("all:").unwrap_or(pattern))
    })
}

/// A pattern that matches a folder takes in all below it.
fn takes_in(pattern: &str, path: &str) -> bool {
    let mut names = path.split('/');
    let mut parts = pattern.split('/');
    parts.all(|part| names.next().is_some_and(|name| may_match(part, name)))
}

/// Compares only what stands before the first wildcard, and after the last.
fn may_match(pattern: &str, name: &str) -> bool {
    let Some((start, _)) = pattern.split_once(['*', '?', '[', '\\']) else {
        return pattern == name;
    };
    let end = pattern.rsplit(['*', '?', ']']).next().unwrap_or_default();
    name.starts_with(start) && (pattern.contains('\\') || name.ends_with(end))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn taken<'a>(source: &str, paths: &[&'a str]) -> Vec<&'a str> {
        let paths = paths.iter().copied();
        paths.filter(|it| embeds(source.as_bytes(), it)).collect()
    }

    #[test]
    fn patterns_take_in_files_and_folders() {
        let source = "var (\n\t//go:embed a.txt \"b c.txt\" all:web t/*.html [xy]?.md\r\n\tf FS\n)";
        let wanted = ["a.txt", "b c.txt", "web/.x/y", "t/i.html", "x1.md"];
        let others = ["b.txt", "d/a.txt", "t/i.css", "t", "../a.txt", "website"];
        assert_eq!(taken(source, &[&wanted[..], &others].concat()), wanted);
    }

    #[test]
    fn native_files_count_in_the_folder_and_with_cgo_anywhere() {
        let paths = ["a_amd64.S", "../c/lib.h", "table.txt", "README.md"];
        assert_eq!(taken("package p", &paths), paths[..1]);
        let cgo = "package p\n// #include \"table.txt\"\nimport \"C\"";
        assert_eq!(taken(cgo, &paths), paths[..3]);
    }
}
