//! The steps that set up each language.

use super::*;

const GO_SOURCE: &str = "package m\n";
const SCRIPT: &str = "module.exports = 1;\n";
const TESTED_PACKAGE: &str = r#"{"scripts": {"test": "node --test"}}"#;

/// A line for each input of a language's action, and for each command that installs.
fn setup(project: &Project) -> Vec<String> {
    let mut lines = Vec::new();
    for step in steps_of(&parsed(project, MUTATE)["jobs"]["mutate"]) {
        let field = |name: &str| step[name].as_str().unwrap_or_default();
        if field("uses").starts_with("actions/setup-") {
            let inputs = step["with"].as_object().unwrap().iter();
            lines.extend(inputs.map(|(name, it)| format!("{name}={}", it.as_str().unwrap())));
        } else if field("name").ends_with("dependencies") || field("name") == "Install Rust" {
            let folder = field("working-directory");
            lines.extend(field("run").lines().map(|it| format!("{folder}: {it}")));
        }
    }
    lines
}

#[track_caller]
fn assert_setup_has(files: &[(&str, &str)], expected: &[&str]) {
    let setup = setup(&deployed(files));
    for line in expected {
        assert!(setup.iter().any(|it| it == line), "no {line} in {setup:#?}");
    }
}

#[test]
fn python_is_installed_by_the_projects_own_tool() {
    let extras = "[project]\nrequires-python = '>=3.9,<3.13'\n\
                  optional-dependencies = { test = [], gpu = [] }\n";
    let package = format!("{extras}[build-system]\n[dependency-groups]\ndev = []\n");
    let with = |files: &[(&str, &str)], expected: &[&str]| {
        assert_setup_has(&[&PYTHON, files].concat(), expected);
    };
    with(
        &[("requirements-dev.txt", ""), (".python-version", "3.10")],
        &[
            "python-version-file=./.python-version",
            ".: .venv/bin/python -m pip install --requirement requirements-dev.txt",
            ".: .venv/bin/python -m pip install pytest",
        ],
    );
    with(
        &[("pyproject.toml", &package)],
        &[
            "python-version=3.12",
            ".: .venv/bin/python -m pip install --editable '.[test]'",
            ".: .venv/bin/python -m pip install --group dev",
        ],
    );
    with(
        &[("pyproject.toml", extras)],
        &[".: uv pip install --requirements pyproject.toml --extra test"],
    );
    with(
        &[("pyproject.toml", &package), ("uv.lock", "")],
        &[".: uv sync --locked --all-packages --extra test --group dev"],
    );
    with(
        &[("pyproject.toml", "[tool.poetry.group.test]\n")],
        &[".: poetry install --with test"],
    );
}

#[test]
fn a_broken_pyproject_is_named() {
    let project = repository(&[("lib.py", ABCD), ("pyproject.toml", "[")]);
    project
        .covlens(DEPLOY)
        .exits(2)
        .says("pyproject.toml: TOML");
}

#[test]
fn javascript_is_installed_by_the_owner_of_the_lock_file() {
    let with = |files: &[(&str, &str)], expected: &[&str]| {
        let package = [("package.json", TESTED_PACKAGE), ("a.js", SCRIPT)];
        assert_setup_has(&[&package, files].concat(), expected);
    };
    with(
        &[],
        &["node-version=24", ".: npm install --no-package-lock"],
    );
    with(
        &[("package-lock.json", "{}"), (".nvmrc", "22")],
        &["node-version-file=./.nvmrc", ".: npm ci"],
    );
    with(
        &[("pnpm-lock.yaml", "lockfileVersion: '6.0'\n")],
        &[
            ".: npm install --global --force pnpm@8",
            ".: pnpm install --frozen-lockfile",
        ],
    );
    with(&[("yarn.lock", "")], &[".: yarn install --frozen-lockfile"]);
    with(
        &[
            ("yarn.lock", "__metadata:\n"),
            ("package.json", r#"{"packageManager": "yarn@4.9.1"}"#),
        ],
        &[
            ".: npm install --global --force corepack",
            ".: yarn install --immutable",
        ],
    );
}

#[test]
fn go_is_the_newest_that_a_module_asks_for_unless_that_is_too_old() {
    assert_setup_has(
        &[("go.mod", "go 1.16\n"), ("m.go", GO_SOURCE)],
        &["go-version=stable", "cache=false"],
    );
    assert_setup_has(
        &[
            ("a/go.mod", "go 1.9\n"),
            ("b/go.mod", "go 1.24.2\n"),
            ("b/go.sum", ""),
            ("b/m.go", GO_SOURCE),
            ("go.work", "go 1.24\n"),
        ],
        &[
            "go-version-file=./b/go.mod",
            "cache-dependency-path=**/go.sum",
        ],
    );
}

#[test]
fn each_workspace_is_installed_once_and_each_lone_package_by_itself() {
    let project = deployed(&[
        ("py/pyproject.toml", "[tool.uv.workspace]\n"),
        ("py/a/pyproject.toml", ""),
        ("py/a/lib.py", ABCD),
        ("py/a/test_a.py", ""),
        ("py/b/pyproject.toml", ""),
        ("py/b/test_b.py", ""),
        ("web/package.json", r#"{"workspaces": ["*"]}"#),
        ("web/package-lock.json", "{}"),
        ("web/a/package.json", TESTED_PACKAGE),
        ("web/a/a.js", SCRIPT),
        ("web/b/package.json", TESTED_PACKAGE),
        ("bot/package.json", TESTED_PACKAGE),
        ("docs/package.json", "{}"),
    ]);
    assert_eq!(
        setup(&project),
        [
            "python-version=3.13",
            "./py: python -m pip install uv",
            "./py: uv sync --all-packages",
            r#"./py: echo "$PWD/.venv/bin" >> "$GITHUB_PATH""#,
            "node-version=24",
            "package-manager-cache=false",
            "./bot: npm install --no-package-lock",
            "./web: npm ci",
        ]
    );

    project
        .covlens(&format!("{DEPLOY} --project web/a"))
        .exits(0);
    assert_eq!(setup(&project)[2..], ["./web: npm ci"]);
}

#[test]
fn perl_gets_its_dependencies_from_cpanm_and_is_configured_if_it_needs_a_build() {
    let files = [("lib/A.pm", "1;\n"), ("t/a.t", ""), ("Makefile.PL", "")];
    let installing = "cpanm --sudo --notest --quiet --installdeps .";
    assert_eq!(setup(&deployed(&files)), [format!(".: {installing}")]);
    assert_setup_has(
        &[&files[..], &[("A.xs", "")]].concat(),
        &[".: perl Makefile.PL"],
    );
}

#[test]
fn rust_is_the_pinned_toolchain_or_else_the_stable_one() {
    let manifest = "[package]\nname = 'm'\n";
    let files = [("m/Cargo.toml", manifest), ("m/src/lib.rs", "fn a() {}\n")];
    assert_eq!(
        setup(&deployed(&files)),
        [".: rustup toolchain install stable --profile minimal"]
    );
    let pinned = [&files[..], &[("m/rust-toolchain.toml", "")]].concat();
    assert_eq!(setup(&deployed(&pinned)), ["./m: rustup toolchain install"]);
}
