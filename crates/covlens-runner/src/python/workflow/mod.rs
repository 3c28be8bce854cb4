//! Sets up Python in a workflow, with a virtual environment for each project that has tests.

mod installers;
mod version;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml::{Table, Value};

use super::{detect, projects};
use crate::workflow::{Action, Checkout, Step};

const SETUP_PYTHON: Action = Action {
    name: "actions/setup-python",
    commit: "5fda3b95a4ea91299a34e894583c3862153e4b97",
    tag: "v7.0.0",
};

/// For the commands in `covlens.toml`. Detection finds each project's environment without it.
const PUT_ON_PATH: &str = r#"echo "$PWD/.venv/bin" >> "$GITHUB_PATH""#;

pub fn steps(checkout: &Checkout) -> Result<Vec<Step>> {
    let environments = environments(checkout);
    let mut steps = Vec::new();
    let mut active_python = None;
    // Outer ones come last, and so first on PATH.
    for (index, (folder, &needs_pytest)) in environments.iter().enumerate().rev() {
        let pyproject = Pyproject::read(folder)?;
        let version = match checkout.nearest_file(folder, &[".python-version"]) {
            Some(file) => ("python-version-file", checkout.name_of(&file)),
            None => ("python-version", version::suitable(&pyproject)),
        };
        if active_python.replace(version.clone()).as_ref() != Some(&version) {
            steps.push(Step::Use {
                action: SETUP_PYTHON,
                inputs: vec![version],
            });
        }
        let mut commands = installers::commands(folder, &pyproject, needs_pytest);
        if index == 0 {
            commands.push(PUT_ON_PATH.to_owned());
        }
        steps.push(Step::Run {
            name: "Install Python dependencies",
            folder: checkout.name_of(folder),
            commands,
        });
    }
    Ok(steps)
}

/// The folders that get a `.venv`, and whether their tests need pytest.
fn environments(checkout: &Checkout) -> BTreeMap<PathBuf, bool> {
    let root = checkout.tree.root;
    let mut tested = projects::folders_with_tests(&checkout.tree);
    if tested.is_empty() {
        tested.push(None);
    }
    let mut environments = BTreeMap::new();
    for dir in tested {
        let folder = dir.map_or(root.to_owned(), |dir| dir.under(root));
        let needs_pytest = detect::is_written_for_pytest(&folder);
        let home = installed_from(checkout, &folder);
        *environments.entry(home.to_owned()).or_default() |= needs_pytest;
    }
    environments
}

/// The nearest folder that says what to install, or the uv workspace around that.
fn installed_from<'f>(checkout: &Checkout, folder: &'f Path) -> &'f Path {
    let mut folders = checkout.upwards(folder);
    let own = (folders.find(|it| installers::has_dependencies(it))).unwrap_or(folder);
    let is_workspace =
        |it: &&Path| projects::mentions(&it.join("pyproject.toml"), &["[tool.uv.workspace]"]);
    match own.join("uv.lock").is_file() {
        true => own,
        false => checkout.upwards(own).find(is_workspace).unwrap_or(own),
    }
}

/// Empty if the folder has no `pyproject.toml`.
struct Pyproject(Value);

impl Pyproject {
    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("pyproject.toml");
        if !path.is_file() {
            return Ok(Self(Table::new().into()));
        }
        let parse = || -> Result<Table> { Ok(fs::read_to_string(&path)?.parse()?) };
        let table = parse().with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self(table.into()))
    }

    fn get(&self, dotted_key: &str) -> Option<&Value> {
        (dotted_key.split('.')).try_fold(&self.0, |value, key| value.get(key))
    }
}
