//! One project, written once and put into the words of each runner and kind of module.

use serde_json::json;

use crate::affected::{edit, selected_by};
use crate::javascript::Tools::{self, Newer, Usual};
use crate::javascript::{assert_complete, project_on};
use crate::support::Project;

use Dialect::{CommonJs, Module, TypeScript};
use Runner::{Jest, Mocha, NodeTest, Tape, Vitest};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Runner {
    Jest,
    Vitest,
    Mocha,
    NodeTest,
    Tape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    CommonJs,
    Module,
    TypeScript,
}

#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub runner: Runner,
    dialect: Dialect,
    tools: Tools,
    /// The command without any files.
    pub program: &'static str,
}

const fn setup(runner: Runner, dialect: Dialect, tools: Tools, program: &'static str) -> Setup {
    Setup {
        runner,
        dialect,
        tools,
        program,
    }
}

pub const SETUPS: [Setup; 12] = [
    setup(Jest, CommonJs, Newer, "jest -w 2"),
    setup(Jest, TypeScript, Usual, "jest -i"),
    setup(Vitest, Module, Usual, "vitest run --globals"),
    setup(Vitest, TypeScript, Newer, "vitest run --globals"),
    setup(Mocha, CommonJs, Usual, "mocha -t 0"),
    setup(Mocha, Module, Newer, "mocha -t 0 --parallel -j 2"),
    setup(Mocha, TypeScript, Usual, "mocha -t 0 -n import=tsx"),
    setup(NodeTest, CommonJs, Usual, "node --test"),
    setup(NodeTest, Module, Usual, "node --test"),
    setup(NodeTest, TypeScript, Newer, "node --test"),
    setup(Tape, CommonJs, Usual, "tape"),
    setup(Tape, Module, Newer, "tape"),
];

/// For what does not depend on the kind of module.
pub fn one_for_each_runner() -> Vec<Setup> {
    let mut setups = SETUPS.to_vec();
    setups.dedup_by_key(|setup| setup.runner);
    setups
}

const BABEL_SETTINGS: &str = r#"{
  "presets": [["@babel/preset-env", { "targets": { "node": "current" } }], "@babel/preset-typescript"]
}"#;

/// Takes paths and texts as those of ES modules in `.js` files.
pub struct Sample {
    pub setup: Setup,
    pub project: Project,
}

impl Sample {
    /// All its tests have passed behind `npm test`.
    #[track_caller]
    pub fn recorded(setup: Setup, files: &[(&str, &str)]) -> Self {
        // This shows only if the test fails.
        println!("under {setup:?}");
        let project = project_on(setup.tools, &[]);
        let sample = Self { setup, project };
        for (path, text) in files {
            sample.write(path, text);
        }
        let script = match setup.runner {
            Mocha | Tape => format!("{} '{}'", setup.program, sample.path("test/*.test.js")),
            Jest | Vitest | NodeTest => setup.program.to_owned(),
        };
        let is_common_js = setup.dialect == CommonJs || setup.runner == Jest;
        let kind = if is_common_js { "commonjs" } else { "module" };
        let settings = json!({ "type": kind, "scripts": { "test": script } });
        sample.project.write("package.json", settings.to_string());
        if (setup.runner, setup.dialect) == (Jest, TypeScript) {
            sample.project.write(".babelrc", BABEL_SETTINGS);
        }
        sample.project.covlens("run").exits(0);
        assert_complete(&sample.project);
        sample
    }

    pub fn path(&self, path: &str) -> String {
        match path.strip_suffix(".js") {
            Some(stem) if self.setup.dialect == TypeScript => format!("{stem}.ts"),
            _ => path.to_owned(),
        }
    }

    /// A file of tests also gets `test` and `assert`.
    pub fn write(&self, path: &str, text: &str) {
        let imports = match self.setup.runner {
            Jest | Vitest => "",
            Mocha => "const test = it;\n",
            NodeTest => "import test from 'node:test';\n",
            Tape => "import test from 'tape';\n",
        };
        let text = match path.ends_with(".test.js") {
            true => format!("import assert from 'node:assert';\n{imports}{text}"),
            false => text.to_owned(),
        };
        let text = match self.setup.dialect {
            CommonJs => text.lines().map(|it| as_common_js(it) + "\n").collect(),
            Module => text,
            TypeScript => text.replace(".js'", ".ts'"),
        };
        self.project.write(&self.path(path), text);
    }

    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        edit(&self.project, &self.path(path), old, new);
    }

    #[track_caller]
    pub fn selected_by(&self, path: &str, old: &str, new: &str) -> Vec<String> {
        selected_by(&self.project, &self.path(path), old, new)
    }

    /// For edits that take along all tests of a process, which differ from runner to runner.
    #[track_caller]
    pub fn assert_selects(&self, [path, old, new]: [&str; 3], name: &str) {
        let names = self.selected_by(path, old, new);
        let is_selected = names.iter().any(|it| it == name);
        assert!(is_selected, "{new:?} in {path} selects only {names:?}");
    }
}

fn as_common_js(line: &str) -> String {
    let line = line.trim_start();
    let import = line.strip_prefix("import ");
    match import.and_then(|it| it.strip_suffix(';')?.split_once(" from ")) {
        Some((names, module)) => {
            let names = names.replace(" as ", ": ");
            format!("const {names} = require({module});")
        }
        None => line
            .replace("export {", "module.exports = {")
            .replace("await import(", "require("),
    }
}
