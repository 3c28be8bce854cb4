//! Go's settings, and its names for tests and packages.

use std::collections::BTreeSet;
use std::path::Path;

use covlens_model::{ProjectPath, Suite, Test};

use super::modules;
use crate::NewTest;
use crate::selection::from_suite_folder;

const SETTINGS: [&str; 5] = ["go.mod", "go.sum", "go.work", "go.work.sum", ".go-version"];
/// Linux refuses an argument of 128 KiB.
const MAX_FILTER_BYTES: usize = 100_000;

pub fn is_setting(path: &ProjectPath) -> bool {
    let file = Path::new(path.as_str());
    // A module under `testdata` is data, which counts for the tests that read it.
    let is_data = file.iter().any(|name| name == "testdata");
    !is_data && (SETTINGS.contains(&path.file_name()) || file.ends_with("vendor/modules.txt"))
}

pub fn new_test_id(test: &NewTest) -> String {
    let package = import_path(&test.root.join(test.path.folder()));
    match (package, test.titles.first()) {
        (Some(package), Some(name)) => format!("{package}.{name}"),
        (Some(package), None) => package,
        (None, _) => test.path.to_string(),
    }
}

/// That of the package in `folder`, by the nearest `go.mod`.
pub fn import_path(folder: &Path) -> Option<String> {
    let module = folder.ancestors().find(|it| it.join("go.mod").is_file())?;
    let name = modules::module_path(&module.join("go.mod"))?;
    let below = ProjectPath::below(module, folder);
    Some(below.map_or(name.clone(), |below| format!("{name}/{below}")))
}

pub fn arguments(suite: &Suite, tests: &[&Test], left_out: &[&Test]) -> Vec<String> {
    let packages: BTreeSet<_> = tests.iter().map(|test| package(suite, test)).collect();
    let is_in_packages = |test: &&Test| packages.contains(&package(suite, test));
    let filter = filter(tests).filter(|_| left_out.iter().any(is_in_packages));
    filter.into_iter().chain(packages).collect()
}

/// It names top-level tests only, since subtests often build on each other.
fn filter(tests: &[&Test]) -> Option<String> {
    let names = tests.iter().map(|test| Some(split_id(&test.id)?.1));
    let names: BTreeSet<_> = names.collect::<Option<_>>()?;
    let filter = format!("-run=^({})$", Vec::from_iter(names).join("|"));
    (filter.len() <= MAX_FILTER_BYTES).then_some(filter)
}

fn package(suite: &Suite, test: &Test) -> String {
    let Some(home) = &test.home else {
        let package = split_id(&test.id).map(|(package, _)| package);
        let package = package.filter(|&it| it != "command-line-arguments");
        return package.unwrap_or("./...").to_owned();
    };
    match from_suite_folder(suite, home).rsplit_once('/') {
        None => ".".to_owned(),
        Some((folder, _)) if folder.starts_with("..") => folder.to_owned(),
        Some((folder, _)) => format!("./{folder}"),
    }
}

/// The import path and the top-level test. Both that path and subtests may hold dots and slashes.
fn split_id(id: &str) -> Option<(&str, &str)> {
    id.match_indices('.').find_map(|(dot, _)| {
        let name = id[dot + 1..].split('/').next()?;
        let kinds = ["Test", "Example", "Fuzz", "Benchmark"];
        let is_test = kinds.iter().any(|it| name.starts_with(it)) && !name.contains(['.', '-']);
        is_test.then_some((&id[..dot], name))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn test(id: &str, home: Option<&str>) -> Test {
        Test {
            home: home.map(|it| it.to_owned().try_into().unwrap()),
            ..Test::begun("go".to_owned(), id.to_owned())
        }
    }

    #[test]
    fn arguments_name_top_level_tests_and_packages_from_the_suites_folder() {
        let suite = Suite {
            dir: "app".to_owned().try_into().ok(),
            ..Suite::default()
        };
        let tests = [
            &test("a.io/y.v3.TestA/x.TestB/c", Some("app/a_test.go")),
            &test("a.io/y.v3/p.Example", Some("app/p/p_test.go")),
            &test("a.io/y.v3/q.FuzzC/seed#0", None),
        ];
        let expected = ["-run=^(Example|FuzzC|TestA)$", ".", "./p", "a.io/y.v3/q"];
        let left_out = [&test("a.io/y.v3.TestB", Some("app/b_test.go"))];
        assert_eq!(arguments(&suite, &tests, &left_out), expected);
    }

    #[test]
    fn whole_packages_run_where_a_filter_is_needless_or_impossible() {
        let named = |id: &str| test(id, Some("p/p_test.go"));
        let words = |tests: &[&Test], left_out| arguments(&Suite::default(), tests, &[left_out]);
        let (wanted, unwanted) = (named("m/p.TestA"), named("m/p.TestB"));
        let elsewhere = test("m.TestC", Some("m_test.go"));
        assert_eq!(words(&[&wanted], &elsewhere), ["./p"]);

        let whole_file = named("m/p");
        assert_eq!(words(&[&wanted, &whole_file], &unwanted), ["./p"]);
        let too_long = named(&format!("m/p.Test{}", "A".repeat(MAX_FILTER_BYTES)));
        assert_eq!(words(&[&too_long], &unwanted), ["./p"]);
    }
}
