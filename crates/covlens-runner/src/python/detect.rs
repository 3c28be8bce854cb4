//! Finds the project's interpreter and test runner.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use covlens_model::{ProjectPath, Suite};

use super::projects::{has_pytest_settings, is_test_name, mentions};
use crate::ProjectTree;

/// Prints those of its arguments that cannot be imported.
const LIST_MISSING: &str =
    "import importlib.util as u, sys; print(*[n for n in sys.argv[1:] if not u.find_spec(n)])";

pub fn suite(name: String, dir: Option<ProjectPath>, tree: &ProjectTree) -> Result<Suite> {
    let folder = &dir
        .as_ref()
        .map_or(tree.root.to_owned(), |dir| dir.under(tree.root));
    let python = interpreter(folder, tree.root)?;
    let python = python
        .to_str()
        .context("the interpreter's path is not Unicode")?;
    let pytest = [python, "-m", "pytest"];
    let mut remembered = tree.remembered.iter();
    if let Some(suite) = remembered.find(|suite| suite.name == name && suite.command == pytest) {
        return Ok(suite.clone());
    }

    let packages = modules_in(&folder.join("src"));
    let missing = missing_modules(python, folder, &packages)?;
    let mut env = BTreeMap::new();
    if !packages.is_empty() && packages.iter().all(|package| missing.contains(package)) {
        env.insert("PYTHONPATH".to_owned(), "src:$PYTHONPATH".to_owned());
    }
    let command = if folder.join("manage.py").exists() && !is_written_for_pytest(folder) {
        vec![python, "manage.py", "test"]
    } else if !missing.iter().any(|module| module == "pytest") {
        pytest.to_vec()
    } else if is_written_for_pytest(folder) {
        bail!(
            "the tests need pytest, which {python} lacks. Run `{python} -m pip install pytest`, \
             or activate the project's environment"
        );
    } else {
        let mut command = vec![python, "-m", "unittest", "discover"];
        // Discovery does not look into a folder that is no package.
        let is_plain_folder = |name: &&str| {
            folder.join(name).is_dir() && !folder.join(name).join("__init__.py").exists()
        };
        if let Some(tests) = ["tests", "test"].into_iter().find(is_plain_folder) {
            command.extend(["-s", tests]);
        }
        command
    };
    Ok(Suite {
        name,
        dir,
        command: command.into_iter().map(str::to_owned).collect(),
        env,
        is_typed: false,
    })
}

/// The active virtual environment's, else the project's own, else the one on `PATH`.
fn interpreter(folder: &Path, root: &Path) -> Result<PathBuf> {
    let active = env::var_os("VIRTUAL_ENV").map(PathBuf::from);
    let up_to_root = folder.ancestors().take_while(|it| it.starts_with(root));
    let own = up_to_root.flat_map(|it| [".venv", "venv", "env"].map(|name| it.join(name)));
    let mut environments = active.into_iter().chain(own);
    if let Some(environment) = environments.find(|folder| folder.join("pyvenv.cfg").exists()) {
        let python = environment.join("bin/python");
        if !python.exists() {
            bail!(
                "the interpreter of the virtual environment {} is gone; create the environment again",
                environment.display()
            );
        }
        return Ok(python);
    }
    which::which("python3")
        .or_else(|_| which::which("python"))
        .ok()
        .context(
            "no Python interpreter found: neither python3 nor python is on PATH. Install Python, \
         activate the project's environment, or give the command: covlens run -- COMMAND",
        )
}

/// The packages and modules that a `src` layout holds.
fn modules_in(source_folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(source_folder).into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let module = name
            .strip_suffix(".py")
            .or(entry.path().is_dir().then_some(&name))?;
        (!module.contains('.') && !module.starts_with("__")).then(|| module.to_owned())
    });
    names.collect()
}

fn missing_modules(python: &str, root: &Path, packages: &[String]) -> Result<Vec<String>> {
    let output = Command::new(python)
        .args(["-B", "-c", LIST_MISSING, "pytest"])
        .args(packages)
        .current_dir(root)
        .stdin(Stdio::null())
        .output()
        .with_context(|| format!("cannot start {python}"))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        bail!("{python} does not work: {}", complaint.trim());
    }
    let names = String::from_utf8_lossy(&output.stdout);
    Ok(names.split_whitespace().map(str::to_owned).collect())
}

/// unittest would silently pass over tests that are plain functions.
pub fn is_written_for_pytest(folder: &Path) -> bool {
    let is_for_pytest = |entry: fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        name == "conftest.py"
            || (is_test_name(&name) && mentions(&entry.path(), &["import pytest", "\ndef test"]))
    };
    let listings = [".", "tests", "test"].map(|name| fs::read_dir(folder.join(name)));
    has_pytest_settings(folder)
        || listings
            .into_iter()
            .flatten()
            .flatten()
            .flatten()
            .any(is_for_pytest)
}
