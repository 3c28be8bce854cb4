//! Cargo's settings, and its names for tests.

use std::collections::BTreeSet;
use std::path::Path;

use covlens_model::{ProjectPath, Test};

use super::{detect, doctests};
use crate::NewTest;

const SETTINGS: [&str; 8] = [
    "Cargo.toml",
    "Cargo.lock",
    "build.rs",
    "rust-toolchain",
    "rust-toolchain.toml",
    ".cargo/config",
    ".cargo/config.toml",
    ".config/nextest.toml",
];

pub fn is_setting(path: &ProjectPath) -> bool {
    SETTINGS
        .iter()
        .any(|it| Path::new(path.as_str()).ends_with(it))
}

/// Takes it that modules and targets lie where Cargo looks for them by itself.
pub fn new_test_id(test: &NewTest) -> String {
    let file = test.path.under(test.root).with_extension("");
    let package = file.ancestors().skip(1).find_map(|folder| {
        let name = detect::manifest(folder)?
            .get("package")?
            .get("name")?
            .as_str()?
            .to_owned();
        Some((name, file.strip_prefix(folder).ok()?.to_str()?, folder))
    });
    let Some((package, within, folder)) = package else {
        return test.path.to_string();
    };
    let mut names: Vec<&str> = within.split('/').collect();
    let is_main = names.last() == Some(&"main");
    names.pop_if(|it| matches!(*it, "mod" | "lib" | "main"));
    let (program, modules) = match names[..] {
        ["src", "bin", name, ..] => (format!("{package}::bin/{name}"), &names[3..]),
        ["src", ..] if is_main || !folder.join("src/lib.rs").exists() => {
            (format!("{package}::bin/{package}"), &names[1..])
        }
        _ => (package, names.get(1..).unwrap_or_default()),
    };
    let titles = test.titles.iter().map(String::as_str);
    let parts = [&*program]
        .into_iter()
        .chain(modules.iter().copied())
        .chain(titles);
    Vec::from_iter(parts).join("::")
}

/// Doctests have no names to go by, so where they are wanted, the other tests are named to be skipped.
pub fn arguments(tests: &[&Test], left_out: &[&Test]) -> Vec<String> {
    let wanted = names(tests);
    let mut words = vec!["--", "--exact"];
    if tests.iter().any(|it| doctests::is_id(&it.id)) {
        let unwanted = names(left_out);
        words.extend(
            unwanted
                .difference(&wanted)
                .flat_map(|name| ["--skip", name]),
        );
    } else {
        words.extend(wanted);
    }
    words.into_iter().map(str::to_owned).collect()
}

/// An id does not show whether its second part is a target or a module, so it gives both names.
fn names<'t>(tests: &[&'t Test]) -> BTreeSet<&'t str> {
    let endings = tests.iter().flat_map(|test| {
        let separators = test.id.match_indices("::").take(2);
        separators.map(|(start, separator)| &test.id[start + separator.len()..])
    });
    endings.filter(|it| !it.contains('/')).collect()
}
