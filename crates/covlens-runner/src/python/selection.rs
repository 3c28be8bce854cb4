//! Python's settings files, and how pytest and unittest name tests.

use std::collections::HashSet;

use covlens_model::{ProjectPath, Suite, Test};

use super::projects::PYTEST_SETTINGS;
use crate::NewTest;
use crate::selection::from_suite_folder;

const OTHER_SETTINGS: [&str; 12] = [
    ".pytest.ini",
    ".pytest.toml",
    ".python-version",
    "Pipfile",
    "Pipfile.lock",
    "conda-lock.yml",
    "environment.yml",
    "pdm.lock",
    "pixi.lock",
    "poetry.lock",
    "setup.py",
    "uv.lock",
];

pub fn is_setting(path: &ProjectPath) -> bool {
    let name = path.file_name();
    let lists_packages = matches!(path.extension(), "txt" | "in" | "lock")
        && (name.contains("requirements")
            || name.contains("constraints")
            || path.folder().ends_with("requirements"));
    lists_packages
        || PYTEST_SETTINGS.contains(&name)
        || OTHER_SETTINGS.contains(&name)
        || (name.starts_with("pylock.") && path.extension() == "toml")
}

fn is_of_pytest(id: &str) -> bool {
    id.contains("::") || id.ends_with(".py")
}

fn module_name(path: &str) -> String {
    path.strip_suffix(".py").unwrap_or(path).replace('/', ".")
}

pub fn new_test_id(test: &NewTest) -> String {
    let path = from_suite_folder(test.suite, test.path);
    let titles = test.titles.iter().map(String::as_str);
    let Some(neighbour) = test.neighbour.filter(|it| !is_of_pytest(&it.id)) else {
        return joined(&path, titles, "::");
    };
    // unittest's ids start in the folder where discovery did.
    let neighbours_path = (neighbour.home.as_ref()).map(|it| from_suite_folder(test.suite, it));
    let start = neighbours_path.as_deref().and_then(|path| {
        let mut starts = path
            .match_indices('/')
            .map(|(slash, _)| path.split_at(slash + 1));
        let found = starts.find(|(_, rest)| neighbour.id.starts_with(&module_name(rest)));
        found.map(|(start, _)| start)
    });
    let module = module_name(start.and_then(|it| path.strip_prefix(it)).unwrap_or(&path));
    joined(&module, titles, ".")
}

fn joined<'a>(first: &str, rest: impl Iterator<Item = &'a str>, separator: &str) -> String {
    rest.fold(first.to_owned(), |text, part| text + separator + part)
}

/// A test is named by its file or function where none of that is left out. An edit may have
/// changed which cases those have, and a runner refuses to run anything if one is missing.
pub fn arguments(suite: &Suite, tests: &[&Test], left_out: &[&Test]) -> Vec<String> {
    let partial: HashSet<String> = left_out.iter().flat_map(|it| names(suite, it)).collect();
    let needs_no_quotes = |name: &&String| {
        name.chars()
            .all(|it| it.is_alphanumeric() || "_-./:[]=+@,".contains(it))
    };
    let mut seen = HashSet::new();
    let mut words = Vec::new();
    for test in tests {
        let names = names(suite, test);
        let mut usable = names.iter().filter(needs_no_quotes);
        let widest_whole = usable.clone().find(|name| !partial.contains(*name));
        let word = widest_whole.or(usable.next_back()).unwrap_or(&names[0]);
        words.extend(seen.insert(word.clone()).then(|| word.clone()));
    }
    words
}

/// The ways to ask for a test from the suite's folder, widest first. There is at least one.
fn names(suite: &Suite, test: &Test) -> Vec<String> {
    let Some(home) = &test.home else {
        return vec![test.id.clone()];
    };
    let path = from_suite_folder(suite, home);
    if is_of_pytest(&test.id) {
        let within = test.id.find("::").map_or("", |start| &test.id[start..]);
        let function = within.split('[').next().unwrap_or(within);
        return vec![
            path.clone(),
            format!("{path}{function}"),
            format!("{path}{within}"),
        ];
    }
    let module = module_name(&path);
    let stem = module_name(home.file_name());
    let within = test.id.split('.').skip_while(|&part| part != stem).skip(1);
    let whole = joined(&module, within, ".");
    vec![module, whole]
}
