//! Sets up Go in a workflow. The go command fetches the dependencies by itself.

use std::path::Path;

use super::installation::OLDEST_MINOR_VERSION;
use super::modules;
use crate::workflow::{Action, Checkout, Step};

const SETUP_GO: Action = Action {
    name: "actions/setup-go",
    commit: "b7ad1dad31e06c5925ef5d2fc7ad053ef454303e",
    tag: "v7.0.0",
};
const OLDEST_RECORDED: [u32; 2] = [1, OLDEST_MINOR_VERSION];

pub fn steps(checkout: &Checkout) -> Vec<Step> {
    let root = checkout.tree.root;
    let is_test_data = |path: &str| path.split('/').any(|name| name == "testdata");
    let paths = checkout.tree.paths.iter();
    let inner = paths
        .filter(|it| matches!(it.file_name(), "go.mod" | "go.work") && !is_test_data(it.as_str()))
        .map(|it| it.under(root));
    let outer = ["go.mod", "go.work"].map(|name| checkout.nearest_file(root, &[name]));
    let files = Vec::from_iter(inner.chain(outer.into_iter().flatten()));

    // One Go must build all modules, and the action forbids it to fetch another.
    let newest = files.iter().max_by_key(|file| required_version(file));
    let version = match newest.filter(|file| required_version(file)[..] >= OLDEST_RECORDED[..]) {
        Some(file) => ("go-version-file", checkout.name_of(file)),
        None => ("go-version", "stable".to_owned()),
    };
    let cache = match files.iter().any(|it| it.with_file_name("go.sum").is_file()) {
        true => ("cache-dependency-path", "**/go.sum".to_owned()),
        false => ("cache", "false".to_owned()),
    };
    vec![Step::Use {
        action: SETUP_GO,
        inputs: vec![version, cache],
    }]
}

fn required_version(file: &Path) -> Vec<u32> {
    let version = modules::directive(file, "go").pop().unwrap_or_default();
    let numbers = version.split(['.', 'r']);
    numbers.map_while(|it| it.parse().ok()).collect()
}
