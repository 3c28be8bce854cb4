//! Finds the project's interpreter and test runner.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use covlens_model::Suite;

/// Prints those of its arguments that cannot be imported.
const LIST_MISSING: &str =
    "import importlib.util as u, sys; print(*[n for n in sys.argv[1:] if not u.find_spec(n)])";

const SETTINGS_FILES: [&str; 4] = ["pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini"];

pub fn suite(name: &str, root: &Path, remembered: Option<&Suite>) -> Result<Option<Suite>> {
    let python = interpreter(root)?;
    let python = python
        .to_str()
        .context("the interpreter's path is not Unicode")?;
    let pytest = [python, "-m", "pytest"];
    if let Some(suite) = remembered.filter(|suite| suite.command == pytest) {
        return Ok(Some(suite.clone()));
    }

    let packages = modules_in(&root.join("src"));
    let missing = missing_modules(python, root, &packages)?;
    let mut env = BTreeMap::new();
    if !packages.is_empty() && packages.iter().all(|package| missing.contains(package)) {
        env.insert("PYTHONPATH".to_owned(), "src:$PYTHONPATH".to_owned());
    }
    let command = if !missing.iter().any(|module| module == "pytest") {
        pytest.to_vec()
    } else if is_written_for_pytest(root) {
        bail!(
            "the tests need pytest, which {python} lacks. Run `{python} -m pip install pytest`, \
             or activate the project's environment"
        );
    } else {
        let mut command = vec![python, "-m", "unittest", "discover"];
        // Discovery does not look into a folder that is no package.
        let is_plain_folder =
            |name: &&str| root.join(name).is_dir() && !root.join(name).join("__init__.py").exists();
        if let Some(folder) = ["tests", "test"].into_iter().find(is_plain_folder) {
            command.extend(["-s", folder]);
        }
        command
    };
    Ok(Some(Suite {
        name: name.to_owned(),
        dir: None,
        command: command.into_iter().map(str::to_owned).collect(),
        env,
    }))
}

/// The active virtual environment's, else the project's own, else the one on `PATH`.
fn interpreter(root: &Path) -> Result<PathBuf> {
    let active = env::var_os("VIRTUAL_ENV").map(PathBuf::from);
    let own = [".venv", "venv", "env"].map(|name| root.join(name));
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
fn is_written_for_pytest(root: &Path) -> bool {
    let holds = |path: &Path, signs: &[&str]| {
        fs::read_to_string(path).is_ok_and(|text| signs.iter().any(|sign| text.contains(sign)))
    };
    let is_for_pytest = |entry: fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_test = name.starts_with("test") || name.ends_with("_test.py");
        name == "conftest.py" || (is_test && holds(&entry.path(), &["import pytest", "\ndef test"]))
    };
    let sections = ["[tool.pytest", "[tool:pytest]", "[pytest]"];
    let folders = [".", "tests", "test"].map(|name| fs::read_dir(root.join(name)));
    SETTINGS_FILES
        .iter()
        .any(|name| holds(&root.join(name), &sections))
        || folders
            .into_iter()
            .flatten()
            .flatten()
            .flatten()
            .any(is_for_pytest)
}
