//! JavaScript and TypeScript, on real Nodes and runners.

mod behaviour;
mod children;
mod compilers;
mod detection;
mod linters;
mod measuring;
mod runners;

use std::os::unix::fs::symlink;
use std::path::PathBuf;

use crate::support::{Project, repository};

/// A source with one line per function: `a` returns on line 2, `b` on 5, `c` on 8 and `d` on 11.
const FUNCTIONS: &str = "\
function a() {
  return 'a';
}
function b() {
  return 'b';
}
function c() {
  return 'c';
}
function d() {
  throw new Error('from d');
}
";
const A: &str = "lib.js:2";
const B: &str = "lib.js:5";
const C: &str = "lib.js:8";
const D: &str = "lib.js:11";

#[derive(Clone, Copy, Debug)]
pub enum Tools {
    /// The machine's Node.
    Usual,
    /// Node 24, and the runners' next major versions.
    Newer,
}

pub const ALL_TOOLS: [Tools; 2] = [Tools::Usual, Tools::Newer];

fn installed(name: &str) -> PathBuf {
    let path = repository().join(".tools/javascript").join(name);
    assert!(path.exists(), "no {name}: run scripts/install-javascript");
    path
}

/// A project with the runners installed and on `PATH`.
pub fn project_on(tools: Tools, files: &[(&str, &str)]) -> Project {
    let mut project = Project::with(&[&[("package.json", "{}")], files].concat());
    let (packages, node) = match tools {
        Tools::Usual => (installed("runners/node_modules"), None),
        Tools::Newer => (
            installed("newer-runners/node_modules"),
            Some(installed("node24/bin")),
        ),
    };
    symlink(&packages, project.root.join("node_modules")).unwrap();
    for folder in node.into_iter().chain([packages.join(".bin")]) {
        let path = format!("{}:{}", folder.display(), project.env["PATH"]);
        project.env.insert("PATH", path);
    }
    // Tools keep their caches here.
    let scratch = project.root.with_file_name("scratch");
    std::fs::create_dir(&scratch).unwrap();
    for name in ["TMPDIR", "HOME"] {
        project.env.insert(name, scratch.display().to_string());
    }
    project
}

fn project(files: &[(&str, &str)]) -> Project {
    project_on(Tools::Usual, files)
}

fn common_js_library() -> String {
    format!("{FUNCTIONS}module.exports = {{ a, b, c, d }};\n")
}

fn module_library() -> String {
    format!("{FUNCTIONS}export {{ a, b, c, d }};\n")
}

#[track_caller]
pub fn assert_complete(project: &Project) {
    let report = project.json("report");
    assert_eq!(report["gaps"], serde_json::json!([]));
    assert_eq!(report["skipped"], serde_json::json!([]));
}
