//! Cargo's habits about which files are a package's own code.

use std::fs;
use std::path::Path;

use covlens_model::ProjectPath;

use super::attributes::needs_tests;

const FOLDERS_BESIDE_PRODUCT: [&str; 4] = ["tests", "benches", "examples", "fuzz"];
const ROOTS_OF_FOLDER: [&str; 3] = ["mod.rs", "lib.rs", "main.rs"];

/// Tests, benchmarks, examples, build scripts, and modules that are only built for tests.
pub fn is_outside_of_product(root: &Path, path: &ProjectPath) -> bool {
    let is_in_package = |it: &Path| it.with_file_name("Cargo.toml").is_file();
    let steps = Path::new(path.as_str()).ancestors();
    let mut steps = steps
        .filter(|it| it.file_name().is_some())
        .map(|it| root.join(it));
    steps.any(|step| {
        let is_known = |name: &&str| step.ends_with(name);
        let is_beside = FOLDERS_BESIDE_PRODUCT.iter().any(is_known) || is_known(&"build.rs");
        (is_beside && is_in_package(&step)) || is_declared_for_tests(&step)
    })
}

pub fn declares_tests(path: &ProjectPath) -> bool {
    let mut names = path.as_str().trim_end_matches(".rs").split('/');
    names.any(|name| name == "test" || name.ends_with("tests"))
}

/// Whether the module that a file or folder holds is declared as in `#[cfg(test)] mod tests;`.
fn is_declared_for_tests(module: &Path) -> bool {
    let (Some(name), Some(folder)) = (module.file_stem(), module.parent()) else {
        return false;
    };
    let declaration = format!("mod {};", name.to_string_lossy());
    let parents = ROOTS_OF_FOLDER.map(|it| folder.join(it)).into_iter();
    let parents = parents.chain([folder.with_extension("rs")]);
    let mut texts = parents.filter_map(|it| fs::read_to_string(it).ok());
    texts.any(|text| {
        let mut declarations = text.match_indices(&declaration).peekable();
        declarations.peek().is_some()
            && declarations.all(|(start, _)| ends_with_test_condition(&text[..start]))
    })
}

fn ends_with_test_condition(text: &str) -> bool {
    let mut lines = text.rsplit('\n').map(str::trim);
    let own_line = lines.next();
    let above = lines.take_while(|it| it.starts_with(['#', '/']) && !it.ends_with([';', '}']));
    let mut attributes = (own_line.into_iter().chain(above))
        .filter(|line| line.starts_with('#'))
        .flat_map(|line| line.split("#["));
    attributes.any(|it| needs_tests(&it.split(']').next().unwrap_or(it).replace(' ', "")))
}

/// CI jobs often keep `CARGO_HOME` inside the checkout.
pub fn is_built_or_downloaded(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).exists();
    (folder.ends_with("target") && (has("CACHEDIR.TAG") || has("../Cargo.toml")))
        || (folder.ends_with("registry") && has("CACHEDIR.TAG"))
}
