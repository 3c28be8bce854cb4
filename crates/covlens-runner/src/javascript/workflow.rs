//! Sets up Node in a workflow, and installs each package or workspace that has tests.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::detect;
use crate::workflow::{Action, Checkout, Step};

const SETUP_NODE: Action = Action {
    name: "actions/setup-node",
    commit: "820762786026740c76f36085b0efc47a31fe5020",
    tag: "v7.0.0",
};
const DEFAULT_NODE: &str = "24";
const VERSION_FILES: [&str; 2] = [".nvmrc", ".node-version"];
const NPM_LOCK_FILES: [&str; 2] = ["package-lock.json", "npm-shrinkwrap.json"];
const PNPM_LOCK_FILE: &str = "pnpm-lock.yaml";
const YARN_LOCK_FILE: &str = "yarn.lock";

pub fn steps(checkout: &Checkout) -> Result<Vec<Step>> {
    let root = checkout.tree.root;
    let mut packages = detect::folders_with_tests(&checkout.tree)?;
    let own = checkout.nearest_file(root, &["package.json"]);
    packages.extend(own.and_then(|file| Some(file.parent()?.to_owned())));
    let folders: BTreeSet<PathBuf> = (packages.iter())
        .map(|package| installed_from(checkout, package).to_owned())
        .collect();

    let mut places = [root].into_iter().chain(folders.iter().map(|it| &**it));
    let version = match places.find_map(|it| checkout.nearest_file(it, &VERSION_FILES)) {
        Some(file) => ("node-version-file", checkout.name_of(&file)),
        None => ("node-version", DEFAULT_NODE.to_owned()),
    };
    // The action's own cache fails where the root has no lock file.
    let no_cache = ("package-manager-cache", "false".to_owned());
    let mut steps = vec![Step::Use {
        action: SETUP_NODE,
        inputs: vec![version, no_cache],
    }];
    steps.extend(folders.iter().map(|folder| Step::Run {
        name: "Install JavaScript dependencies",
        folder: checkout.name_of(folder),
        commands: install_commands(folder),
    }));
    Ok(steps)
}

/// The package itself if it has a lock file, or else the workspace around it, if any.
fn installed_from<'p>(checkout: &Checkout, package: &'p Path) -> &'p Path {
    let mut lock_files = NPM_LOCK_FILES
        .iter()
        .chain(&[PNPM_LOCK_FILE, YARN_LOCK_FILE]);
    if lock_files.any(|name| package.join(name).is_file()) {
        return package;
    }
    let is_workspace = |folder: &&Path| {
        folder.join("pnpm-workspace.yaml").is_file() || !settings(folder)["workspaces"].is_null()
    };
    (checkout.upwards(package).find(is_workspace)).unwrap_or(package)
}

fn settings(folder: &Path) -> Value {
    let text = fs::read_to_string(folder.join("package.json")).unwrap_or_default();
    serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default()
}

fn install_commands(folder: &Path) -> Vec<String> {
    let lock = |name| fs::read_to_string(folder.join(name)).ok();
    let settings = settings(folder);
    let pinned = settings["packageManager"].as_str().unwrap_or_default();
    let (package, install) = match (lock(PNPM_LOCK_FILE), lock(YARN_LOCK_FILE)) {
        (Some(lock), _) => (pnpm_for(&lock), "pnpm install --frozen-lockfile"),
        // The first Yarn hands over to a later one that the repository holds.
        (_, Some(lock)) if lock.contains("__metadata:") => ("yarn@1", "yarn install --immutable"),
        (_, Some(_)) => ("yarn@1", "yarn install --frozen-lockfile"),
        _ if pinned.starts_with("pnpm@") || folder.join("pnpm-workspace.yaml").is_file() => {
            (pnpm_for(""), "pnpm install --no-frozen-lockfile")
        }
        _ if pinned.starts_with("yarn@") => ("yarn@1", "yarn install"),
        _ if NPM_LOCK_FILES.into_iter().any(|it| lock(it).is_some()) => {
            return vec!["npm ci".to_owned()];
        }
        _ => return vec!["npm install --no-package-lock".to_owned()],
    };
    // Corepack provides the version that `packageManager` names.
    let package = if pinned.is_empty() {
        package
    } else {
        "corepack"
    };
    vec![
        format!("npm install --global --force {package}"),
        install.to_owned(),
    ]
}

/// pnpm refuses the lock files of other major versions.
fn pnpm_for(lock: &str) -> &'static str {
    let version = lock
        .lines()
        .find_map(|it| it.strip_prefix("lockfileVersion:"));
    match version.unwrap_or_default().trim_matches([' ', '\'']) {
        version if version.starts_with("5.") => "pnpm@7",
        version if version.starts_with("6.") => "pnpm@8",
        _ => "pnpm@10",
    }
}
