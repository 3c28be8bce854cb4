//! What manifests say of where packages and services are.

use std::fs;
use std::sync::LazyLock;

use covlens_graph::Layout;
use covlens_model::ProjectPath;
use regex::Regex;
use serde_json::Value;

use crate::Project;
use crate::checkout::checkout_of;

const MANIFESTS: [&str; 6] = [
    "go.mod",
    "package.json",
    "pyproject.toml",
    "setup.py",
    "requirements.txt",
    "Dockerfile",
];

/// A string, or else a comment or a last comma, which TypeScript allows in its settings.
static NOT_JSON: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"("(?:[^"\\]|\\.)*")|//.*|(?s:/\*.*?\*/)|,\s*([}\]])"#)
        .expect("it is a valid pattern")
});

pub fn of(project: &Project, paths: &[ProjectPath]) -> Layout {
    let services = project.settings.services.iter();
    let folder_of = |typed: &str| {
        ProjectPath::try_from(typed.to_owned()).map_or(String::new(), |it| it.to_string())
    };
    let mut layout = Layout {
        project: checkout_of(project)
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .to_owned(),
        configured_services: services
            .map(|it| (it.name.clone(), folder_of(&it.dir)))
            .collect(),
        ..Layout::default()
    };
    for path in paths {
        let folder = || path.folder().to_owned();
        layout
            .package_folders
            .extend(MANIFESTS.contains(&path.file_name()).then(folder));
        match path.file_name() {
            "go.mod" => {
                let module = covlens_runner::go_module_path(&path.under(&project.root));
                layout.go_modules.extend(module.map(|it| (it, folder())));
            }
            "package.json" => layout
                .npm_packages
                .push(npm_package(&read(project, path), folder())),
            "tsconfig.json" | "tsconfig.base.json" | "tsconfig.app.json" | "jsconfig.json" => {
                add_aliases(
                    &mut layout,
                    &read(project, path)["compilerOptions"],
                    path.folder(),
                );
            }
            _ => {}
        }
    }
    // The nearest settings go first.
    layout
        .aliases
        .sort_by_key(|it| std::cmp::Reverse(it.0.len()));
    layout
}

/// Null if it cannot be read. Imports that need it are then taken for those of libraries.
fn read(project: &Project, path: &ProjectPath) -> Value {
    let bytes = fs::read(path.under(&project.root)).unwrap_or_default();
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    // A last comma may come before a comment.
    let plain = NOT_JSON
        .replace_all(&NOT_JSON.replace_all(&text, "$1$2"), "$1$2")
        .into_owned();
    serde_json::from_str(&plain).unwrap_or_else(|error| {
        project.warn(format!("cannot use {path} to find imports: {error}"));
        Value::Null
    })
}

fn npm_package(manifest: &Value, folder: String) -> (String, String, Vec<String>) {
    let (exports, main) = (&manifest["exports"], &manifest["exports"]["."]);
    let entries = [
        &manifest["source"],
        exports,
        main,
        &main["import"],
        &main["default"],
        &manifest["module"],
        &manifest["main"],
    ];
    let entries = entries
        .into_iter()
        .filter_map(Value::as_str)
        .map(str::to_owned);
    // No import names this, so a package without a name is found only by its folder.
    (
        manifest["name"].as_str().unwrap_or("/").to_owned(),
        folder,
        entries.collect(),
    )
}

fn add_aliases(layout: &mut Layout, options: &Value, folder: &str) {
    let base = format!("{folder}/{}", options["baseUrl"].as_str().unwrap_or("."));
    for (pattern, targets) in options["paths"].as_object().into_iter().flatten() {
        let targets = targets
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        layout
            .aliases
            .extend(targets.map(|it| (folder.to_owned(), pattern.clone(), format!("{base}/{it}"))));
    }
    if options["baseUrl"].is_string() {
        layout
            .aliases
            .push((folder.to_owned(), "*".to_owned(), format!("{base}/*")));
    }
}
