//! Takes this machine's paths out of what goes into a record.

use std::path::Path;

use covlens_model::Suite;

pub fn text(root: &Path, text: &str) -> String {
    let root = root.to_string_lossy();
    match root.as_ref() {
        "/" => text.to_owned(),
        root => text.replace(&format!("{root}/"), "").replace(root, "."),
    }
}

/// Paths in the project become relative to the suite's folder. Of others, the name is left.
pub fn suite(root: &Path, suite: &Suite) -> Suite {
    let depth = suite
        .dir
        .as_ref()
        .map_or(0, |dir| dir.as_str().split('/').count());
    let way_up = "../".repeat(depth);
    let word = |word: &String| {
        let path = Path::new(word);
        match (path.strip_prefix(root), path.file_name()) {
            (Ok(relative), _) => format!("./{way_up}{}", relative.display()),
            (Err(_), Some(name)) if path.is_absolute() => name.to_string_lossy().into_owned(),
            _ => text(root, word),
        }
    };
    Suite {
        command: suite.command.iter().map(word).collect(),
        env: suite
            .env
            .iter()
            .map(|(name, it)| (name.clone(), word(it)))
            .collect(),
        ..suite.clone()
    }
}
