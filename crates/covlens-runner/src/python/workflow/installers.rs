//! The commands that fill a project's `.venv`, by the tool that the project uses.

use std::path::Path;

use super::Pyproject;

const REQUIREMENTS: [&str; 12] = [
    "requirements.txt",
    "requirements-dev.txt",
    "requirements_dev.txt",
    "dev-requirements.txt",
    "requirements-test.txt",
    "requirements_test.txt",
    "test-requirements.txt",
    "requirements/base.txt",
    "requirements/dev.txt",
    "requirements/test.txt",
    "requirements/tests.txt",
    "tests/requirements.txt",
];

/// The extras and groups that tests tend to need. Others may be huge, or exclude each other.
const FOR_TESTS: [&str; 4] = ["dev", "test", "testing", "tests"];
const EXTRAS: &str = "project.optional-dependencies";
const GROUPS: &str = "dependency-groups";

const CREATE_ENVIRONMENT: &str = "python -m venv .venv";
const INSTALL_UV: &str = "python -m pip install uv";
const PIP_INSTALL: &str = ".venv/bin/python -m pip install";

pub fn has_dependencies(folder: &Path) -> bool {
    let mut names = REQUIREMENTS.iter().chain(&["pyproject.toml", "setup.py"]);
    names.any(|name| folder.join(name).is_file())
}

pub fn commands(folder: &Path, pyproject: &Pyproject, needs_pytest: bool) -> Vec<String> {
    let uses_uv = folder.join("uv.lock").is_file() || pyproject.get("tool.uv").is_some();
    let uses_poetry =
        folder.join("poetry.lock").is_file() || pyproject.get("tool.poetry").is_some();
    let (mut commands, install) = if uses_uv {
        (with_uv(folder, pyproject), "uv pip install")
    } else if uses_poetry {
        (with_poetry(pyproject), PIP_INSTALL)
    } else {
        (with_pip(folder, pyproject), PIP_INSTALL)
    };
    // This leaves a pytest that is there as it is.
    if needs_pytest {
        commands.push(format!("{install} pytest"));
    }
    commands
}

fn with_uv(folder: &Path, pyproject: &Pyproject) -> Vec<String> {
    let is_locked = folder.join("uv.lock").is_file();
    let locked = if is_locked { " --locked" } else { "" };
    let extras = flags(pyproject, "--extra", &[EXTRAS]);
    let groups = flags(pyproject, "--group", &[GROUPS]);
    vec![
        INSTALL_UV.to_owned(),
        format!("uv sync{locked} --all-packages{extras}{groups}"),
    ]
}

/// Poetry takes a `.venv` that is there for its own.
fn with_poetry(pyproject: &Pyproject) -> Vec<String> {
    let extras = flags(pyproject, "--extras", &[EXTRAS, "tool.poetry.extras"]);
    let groups = flags(pyproject, "--with", &[GROUPS, "tool.poetry.group"]);
    vec![
        "python -m pip install poetry".to_owned(),
        CREATE_ENVIRONMENT.to_owned(),
        format!("poetry install{extras}{groups}"),
    ]
}

fn with_pip(folder: &Path, pyproject: &Pyproject) -> Vec<String> {
    let mut commands = vec![CREATE_ENVIRONMENT.to_owned()];
    let lists = REQUIREMENTS.iter().filter(|it| folder.join(it).is_file());
    commands.extend(lists.map(|name| format!("{PIP_INSTALL} --requirement {name}")));

    if pyproject.get("build-system").is_some() || folder.join("setup.py").is_file() {
        // setup.py cannot be asked for its extras, and pip only warns of those that it lacks.
        let extras = match pyproject.get("project") {
            Some(_) => names_for_tests(pyproject, &[EXTRAS]),
            None => FOR_TESTS.to_vec(),
        };
        commands.push(match extras.is_empty() {
            true => format!("{PIP_INSTALL} --editable ."),
            false => format!("{PIP_INSTALL} --editable '.[{}]'", extras.join(",")),
        });
    } else if pyproject.get("project").is_some() {
        // An application need not be buildable, and pip cannot install only its dependencies.
        let extras = flags(pyproject, "--extra", &[EXTRAS]);
        commands.push(INSTALL_UV.to_owned());
        commands.push(format!(
            "uv pip install --requirements pyproject.toml{extras}"
        ));
    }

    let groups = flags(pyproject, "--group", &[GROUPS]);
    if !groups.is_empty() {
        commands.push(format!("{PIP_INSTALL} 'pip>=25.1'"));
        commands.push(format!("{PIP_INSTALL}{groups}"));
    }
    commands
}

fn names_for_tests(pyproject: &Pyproject, tables: &[&str]) -> Vec<&'static str> {
    let is_declared = |name: &&str| {
        let mut keys = tables.iter().map(|table| format!("{table}.{name}"));
        keys.any(|key| pyproject.get(&key).is_some())
    };
    FOR_TESTS.into_iter().filter(is_declared).collect()
}

/// With a space before each.
fn flags(pyproject: &Pyproject, flag: &str, tables: &[&str]) -> String {
    let names = names_for_tests(pyproject, tables).into_iter();
    names.map(|name| format!(" {flag} {name}")).collect()
}
