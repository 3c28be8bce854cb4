//! Finds the packages that have tests, and the command that runs each.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use covlens_model::{ProjectPath, Suite};
use serde_json::Value;

use super::NAME;
use crate::{ProjectTree, suite_name};

/// Packages below these are material for tests or readers, and not installed.
const SAMPLE_FOLDERS: [&str; 9] = [
    "test",
    "tests",
    "__tests__",
    "fixtures",
    "__fixtures__",
    "testdata",
    "example",
    "examples",
    "templates",
];

/// Words by which a script runs the tests of all packages of a workspace.
const WORKSPACE_WORDS: [&str; 8] = [
    "--workspaces",
    "-ws",
    "workspaces",
    "--recursive",
    "--filter",
    "lerna",
    "nx",
    "turbo",
];

/// These find the tests of inner packages by themselves.
const SEARCHING_RUNNERS: [&str; 2] = ["jest", "vitest"];

const LOCK_FILES: [(&str, &str); 2] = [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn")];

const RUNNERS: [(&str, &[&str]); 4] = [
    ("vitest", &["run"]),
    ("jest", &[]),
    ("mocha", &[]),
    ("tape", &["test/**/*.js"]),
];

struct Package {
    dir: Option<ProjectPath>,
    settings: Value,
}

pub fn suites(tree: &ProjectTree) -> Result<Vec<Suite>> {
    let mut packages = packages(tree)?;
    if packages.is_empty() {
        packages.push(Package {
            dir: None,
            settings: Value::Null,
        });
    }
    let mut suites = Vec::new();
    let mut chosen: Vec<&Package> = Vec::new();
    for package in &packages {
        if chosen.iter().any(|outer| outer.runs_tests_of(package)) {
            continue;
        }
        let Some(command) = package.command(tree, &packages)? else {
            continue;
        };
        chosen.push(package);
        suites.push(Suite {
            name: suite_name(NAME, package.dir.as_ref()),
            dir: package.dir.clone(),
            command,
            env: package.environment(),
            is_typed: false,
        });
    }
    Ok(suites)
}

/// Those of the packages with a test script, or with tests below them.
pub fn folders_with_tests(tree: &ProjectTree) -> Result<Vec<PathBuf>> {
    let tests = Vec::from_iter(tree.paths.iter().filter(|it| is_test(it)));
    let has_tests = |package: &&Package| {
        let is_below = |test: &&ProjectPath| Path::new(test.as_str()).starts_with(package.folder());
        package.test_script().is_some() || tests.iter().any(is_below)
    };
    let packages = packages(tree)?;
    let tested = packages.iter().filter(has_tests);
    Ok(tested.map(|it| tree.root.join(it.folder())).collect())
}

/// Outer ones first.
fn packages(tree: &ProjectTree) -> Result<Vec<Package>> {
    let is_sample = |path: &ProjectPath| {
        let mut names = path.as_str().split('/');
        names.any(|name| SAMPLE_FOLDERS.contains(&name))
    };
    let paths = tree.paths.iter();
    let mut packages = Vec::new();
    for path in paths.filter(|it| it.file_name() == "package.json" && !is_sample(it)) {
        let read = || -> Result<Value> {
            let text = fs::read_to_string(path.under(tree.root))?;
            Ok(serde_json::from_str(text.trim_start_matches('\u{feff}'))?)
        };
        let settings = read();
        // A template for new projects need not be valid JSON.
        let is_installed = path
            .under(tree.root)
            .with_file_name("node_modules")
            .exists();
        if settings.is_err() && !is_installed && path.as_str() != "package.json" {
            continue;
        }
        packages.push(Package {
            dir: (Path::new(path.as_str()).parent()).and_then(ProjectPath::from_relative),
            settings: settings.with_context(|| format!("cannot read {path}"))?,
        });
    }
    packages.sort_by(|a, b| a.dir.cmp(&b.dir));
    Ok(packages)
}

impl Package {
    fn folder(&self) -> &Path {
        Path::new(self.dir.as_ref().map_or("", ProjectPath::as_str))
    }

    /// `npm init` writes a script that only complains.
    fn test_script(&self) -> Option<&str> {
        let script = self.settings["scripts"]["test"].as_str()?;
        (!script.trim().is_empty() && !script.contains("no test specified")).then_some(script)
    }

    /// The words of the test script, and of the scripts that it names.
    fn script_words(&self) -> Vec<&str> {
        fn words(script: &str) -> impl Iterator<Item = &str> {
            let pieces = script.split([' ', '=', '(', ')', ';', '"', '\'']);
            pieces.filter(|word| !word.is_empty())
        }
        let own = words(self.test_script().unwrap_or_default());
        let named = |word| self.settings["scripts"][word].as_str().unwrap_or_default();
        own.flat_map(|word| words(named(word)).chain([word]))
            .collect()
    }

    fn runs_tests_of(&self, inner: &Package) -> bool {
        let Ok(way) = inner.folder().strip_prefix(self.folder()) else {
            return false;
        };
        let words = self.script_words();
        let has_same_runner = |runner: &&str| {
            words.contains(runner)
                && (inner.test_script().is_none() || inner.script_words().contains(runner))
        };
        let names_folder = |word: &&str| Path::new(word.trim_start_matches("./")) == way;
        WORKSPACE_WORDS.iter().any(|word| words.contains(word))
            || (words.contains(&"pnpm") && words.contains(&"-r"))
            || words.iter().any(names_folder)
            || SEARCHING_RUNNERS.iter().any(has_same_runner)
    }

    /// In a terminal, these runners would wait for changes for ever.
    fn environment(&self) -> BTreeMap<String, String> {
        let words = self.script_words();
        let is_told_to_end =
            (words.windows(2)).any(|pair| matches!(pair, ["vitest", "run" | "--run"]));
        let watches =
            words.contains(&"react-scripts") || (words.contains(&"vitest") && !is_told_to_end);
        BTreeMap::from_iter(watches.then(|| ("CI".to_owned(), "true".to_owned())))
    }

    fn command(&self, tree: &ProjectTree, all: &[Package]) -> Result<Option<Vec<String>>> {
        let folder = tree.root.join(self.folder());
        if self.test_script().is_some() {
            let manager = package_manager(&folder);
            ensure!(
                which::which(manager).is_ok(),
                "{} has a test script, but `{manager}` is not on PATH. Install Node, or give the \
                 command: covlens run -- COMMAND",
                folder.join("package.json").display()
            );
            return Ok(Some(vec![manager.to_owned(), "test".to_owned()]));
        }

        let is_own = |path: &&ProjectPath| {
            let holds = |it: &&Package| Path::new(path.as_str()).starts_with(it.folder());
            all.iter().rfind(holds).is_some_and(|it| it.dir == self.dir)
        };
        let paths = tree.paths.iter();
        let tests: Vec<_> = paths.filter(|it| is_test(it)).filter(is_own).collect();
        if tests.is_empty() {
            return Ok(None);
        }
        let uses_node_test = |path: &&ProjectPath| {
            fs::read_to_string(path.under(tree.root)).is_ok_and(|it| it.contains("node:test"))
        };
        if tests.iter().any(uses_node_test) {
            return Ok(Some(vec!["node".to_owned(), "--test".to_owned()]));
        }
        Ok(self.installed_runner(tree.root))
    }

    /// One that the package asks for, else any. A workspace may have it installed further up.
    fn installed_runner(&self, root: &Path) -> Option<Vec<String>> {
        let is_declared = |name: &str| {
            let mut lists = ["devDependencies", "dependencies"].into_iter();
            lists.any(|list| self.settings[list].get(name).is_some())
        };
        let mut runners = RUNNERS;
        runners.sort_by_key(|(name, _)| !is_declared(name));
        runners.into_iter().find_map(|(name, arguments)| {
            let program = format!("node_modules/.bin/{name}");
            let mut folders = self.folder().ancestors();
            let levels_up = folders.position(|it| root.join(it).join(&program).exists())?;
            let mut command = vec!["../".repeat(levels_up) + &program];
            command.extend(arguments.iter().map(|&it| it.to_owned()));
            Some(command)
        })
    }
}

fn is_test(path: &ProjectPath) -> bool {
    let extension = path.file_name().rsplit('.').next().unwrap_or_default();
    let is_script = matches!(
        extension.trim_start_matches(['c', 'm']),
        "js" | "jsx" | "ts" | "tsx"
    );
    let mut words = path.as_str().split(['/', '.', '-', '_']);
    is_script && words.any(|word| matches!(word, "test" | "tests" | "spec"))
}

/// The one whose lock file is nearest, if it is installed.
fn package_manager(folder: &Path) -> &'static str {
    let locked = folder.ancestors().find_map(|folder| {
        let mut candidates = LOCK_FILES.into_iter();
        candidates.find(|(lock_file, _)| folder.join(lock_file).exists())
    });
    let manager = locked.map(|(_, manager)| manager);
    manager
        .filter(|it| which::which(it).is_ok())
        .unwrap_or("npm")
}
