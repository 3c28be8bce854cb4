//! Where JavaScript projects keep what is not their own source.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use covlens_model::ProjectPath;

const TEST_FOLDERS: [&str; 6] = [
    "test",
    "tests",
    "__tests__",
    "__mocks__",
    "__fixtures__",
    "__snapshots__",
];
/// Deeper in a package, these names may mean something else.
const TOP_TEST_FOLDERS: [&str; 4] = ["spec", "e2e", "cypress", "test-d"];
const TEST_INFIXES: [&str; 9] = [
    "test", "tests", "spec", "test-d", "e2e", "e2e-spec", "cy", "bench", "stories",
];
/// The folders and infixes in which runners look for tests.
const RUN_FOLDERS: [&str; 4] = ["test", "tests", "__tests__", "spec"];
const RUN_INFIXES: [&str; 4] = ["test", "tests", "spec", "e2e-spec"];
/// Among tests, a file or folder with such a name serves the others.
const HELPER_NAMES: [&str; 8] = [
    "helper", "util", "setup", "support", "common", "fixture", "mock", "hook",
];
const SETTING_INFIXES: [&str; 5] = ["config", "conf", "setup", "workspace", "preset"];
const BUILD_FOLDERS: [&str; 5] = ["dist", "build", "out", "coverage", "storybook-static"];

/// These hold build output if `src` has the same files.
const COMPILED_FOLDERS: [&str; 4] = ["lib", "es", "esm", "cjs"];

/// How much of a file's start shows whether it is minified.
const SAMPLE_BYTES: u64 = 8192;
const MINIFIED_LINE_BYTES: usize = 1000;

/// From the preludes of Browserify, webpack and esbuild.
const BUNDLER_SIGNS: [&str; 4] = [
    "typeof require==\"function\"&&require;",
    "\"function\"==typeof require&&require",
    "// webpackBootstrap",
    "\nvar __defProp = Object.defineProperty;",
];

/// The parts of `a.test.js` between its first and last dot.
fn infixes(name: &str) -> impl Iterator<Item = &str> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.split('.').skip(1)
}

fn first_part(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

fn is_beside_package_json(path: &Path) -> bool {
    path.with_file_name("package.json").exists()
}

fn is_named_like_a_test(name: &str) -> bool {
    let first = first_part(name);
    matches!(first, "test" | "tests")
        || first.starts_with("test-")
        || first.ends_with("-test")
        || first.ends_with("_test")
}

fn is_declaration(name: &str) -> bool {
    name.ends_with("ts") && infixes(name).any(|infix| infix == "d")
}

fn is_named_like_a_helper(name: &str) -> bool {
    let word = first_part(name).trim_matches('_');
    HELPER_NAMES.contains(&word.strip_suffix('s').unwrap_or(word))
}

/// Some runner takes all files in a folder of tests, so only their names tell helpers apart there.
pub fn declares_tests(path: &ProjectPath) -> bool {
    let name = path.file_name();
    let is_in_run_folder = path.folder().split('/').any(|it| RUN_FOLDERS.contains(&it));
    let is_helper = path.as_str().split('/').any(is_named_like_a_helper);
    let is_run = is_named_like_a_test(name)
        || first_part(name) == "spec"
        || infixes(name).any(|infix| RUN_INFIXES.contains(&infix))
        || (is_in_run_folder && !is_helper);
    is_run && !is_declaration(name)
}

pub fn is_test(root: &Path, path: &ProjectPath) -> bool {
    let name = path.file_name();
    let is_test_folder = |folder: &Path| {
        let is_one_of = |names: &[&str]| names.iter().any(|name| folder.ends_with(name));
        is_one_of(&TEST_FOLDERS)
            || (is_one_of(&TOP_TEST_FOLDERS) && is_beside_package_json(&root.join(folder)))
    };
    let mut folders = Path::new(path.as_str()).ancestors().skip(1);
    is_named_like_a_test(name)
        || first_part(name) == "setupTests"
        || infixes(name).any(|infix| TEST_INFIXES.contains(&infix))
        || folders.any(is_test_folder)
}

/// Deeper in a package, a name such as `app.config.ts` is the program's own.
pub fn is_tool_setting(root: &Path, path: &ProjectPath) -> bool {
    let name = path.file_name();
    let first = first_part(name).to_ascii_lowercase();
    let is_named_so = matches!(&*first, "gruntfile" | "gulpfile")
        || infixes(name).any(|infix| SETTING_INFIXES.contains(&infix));
    is_named_so && (name == path.as_str() || is_beside_package_json(&path.under(root)))
}

pub fn is_built(root: &Path, path: &ProjectPath) -> bool {
    let name = path.file_name();
    let file = path.under(root);
    let is_compiled = || {
        let has_sibling = |extension| file.with_extension(extension).exists();
        name.ends_with(".js") && ["ts", "tsx", "js.map"].into_iter().any(has_sibling)
    };
    is_declaration(name)
        || infixes(name).any(|infix| matches!(infix, "min" | "bundle" | "umd"))
        || is_compiled()
        || has_twin_in_src(root, Path::new(path.as_str()))
        || is_minified_or_bundled(&file)
}

fn has_twin_in_src(root: &Path, path: &Path) -> bool {
    let is_compiled = |folder: &&Path| COMPILED_FOLDERS.iter().any(|name| folder.ends_with(name));
    let is_script = path
        .extension()
        .is_some_and(|it| it == "js" || it == "cjs" || it == "mjs");
    let mut twins = path.ancestors().filter(is_compiled).filter_map(|folder| {
        let sources = root.join(folder).with_file_name("src");
        Some(sources.join(path.strip_prefix(folder).ok()?))
    });
    let exists = |twin: PathBuf| {
        let mut extensions = ["js", "jsx", "ts", "tsx"].into_iter();
        extensions.any(|extension| twin.with_extension(extension).exists())
    };
    is_script && twins.any(exists)
}

fn is_minified_or_bundled(file: &Path) -> bool {
    let mut sample = Vec::new();
    let read = File::open(file).and_then(|it| it.take(SAMPLE_BYTES).read_to_end(&mut sample));
    let sample = String::from_utf8_lossy(&sample);
    let line_bytes = sample.len() / (sample.matches('\n').count() + 1);
    // A long line of data has few statements.
    let is_minified = line_bytes > MINIFIED_LINE_BYTES && sample.matches(';').count() > 10;
    read.is_ok() && (is_minified || BUNDLER_SIGNS.iter().any(|sign| sample.contains(sign)))
}

pub fn is_foreign_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    matches!(&*name, "bower_components" | "jspm_packages" | "flow-typed")
        || (BUILD_FOLDERS.contains(&&*name) && is_beside_package_json(folder))
}
