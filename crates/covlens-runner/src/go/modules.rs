//! Reads what little we need from `go.mod` and `go.work`.

use std::fs;
use std::path::Path;

/// The arguments of a directive, whether it has one line or a block.
pub fn directive(file: &Path, name: &str) -> Vec<String> {
    let text = fs::read_to_string(file).unwrap_or_default();
    let mut arguments = Vec::new();
    let mut in_block = false;
    for line in text.lines() {
        let line = line.split("//").next().unwrap_or_default().trim();
        let argument = match line.strip_prefix(name) {
            _ if in_block => line,
            Some(rest) if rest.starts_with([' ', '\t', '(', '"']) => rest.trim_start(),
            _ => continue,
        };
        match argument {
            "(" => in_block = true,
            ")" => in_block = false,
            "" | "()" => {}
            _ => arguments.push(argument.trim_matches(['"', '`']).to_owned()),
        }
    }
    arguments
}

/// What a `go.mod` calls its module.
pub fn module_path(file: &Path) -> Option<String> {
    directive(file, "module").pop()
}

/// The folder of the module that a file belongs to. Both paths are from `root`.
pub fn module_of<'a>(root: &Path, file: &'a Path) -> Option<&'a Path> {
    let mut folders = file.ancestors().skip(1);
    folders.find(|folder| root.join(folder).join("go.mod").is_file())
}
