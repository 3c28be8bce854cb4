//! Where JavaScript projects keep what is not their own source.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use covlens_model::ProjectPath;

const TEST_FOLDERS: [&str; 9] = [
    "test",
    "tests",
    "spec",
    "e2e",
    "cypress",
    "__tests__",
    "__mocks__",
    "__fixtures__",
    "__snapshots__",
];
const TEST_INFIXES: [&str; 9] = [
    "test", "tests", "spec", "test-d", "e2e", "e2e-spec", "cy", "bench", "stories",
];
const SETTING_INFIXES: [&str; 5] = ["config", "conf", "setup", "workspace", "preset"];
const BUILD_FOLDERS: [&str; 5] = ["dist", "build", "out", "coverage", "storybook-static"];

/// How much of a file's start shows whether it is minified.
const SAMPLE_BYTES: u64 = 8192;
const MINIFIED_LINE_BYTES: usize = 1000;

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

pub fn is_test(path: &ProjectPath) -> bool {
    let name = path.file_name();
    let first = first_part(name);
    let mut folders = path.as_str().split('/').rev().skip(1);
    matches!(first, "test" | "tests" | "setupTests")
        || first.starts_with("test-")
        || first.ends_with("-test")
        || first.ends_with("_test")
        || infixes(name).any(|infix| TEST_INFIXES.contains(&infix))
        || folders.any(|folder| TEST_FOLDERS.contains(&folder))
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
    let is_declaration = name.ends_with("ts") && infixes(name).any(|infix| infix == "d");
    is_declaration
        || infixes(name).any(|infix| matches!(infix, "min" | "bundle" | "umd"))
        || is_compiled()
        || is_minified(&file)
}

fn is_minified(file: &Path) -> bool {
    let mut sample = Vec::new();
    let read = File::open(file).and_then(|it| it.take(SAMPLE_BYTES).read_to_end(&mut sample));
    let count = |wanted: u8| sample.iter().filter(|&&byte| byte == wanted).count();
    // A long line of data has few statements.
    read.is_ok() && sample.len() / (count(b'\n') + 1) > MINIFIED_LINE_BYTES && count(b';') > 10
}

pub fn is_foreign_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    matches!(&*name, "bower_components" | "jspm_packages" | "flow-typed")
        || (BUILD_FOLDERS.contains(&&*name) && is_beside_package_json(folder))
}
