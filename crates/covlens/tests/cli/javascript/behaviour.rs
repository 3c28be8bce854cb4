//! A program does the same with and without us.

use std::fs;
use std::path::{Path, PathBuf};

use super::{ALL_TOOLS, assert_complete, common_js_library, project, project_on};

pub fn traps() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/traps/javascript")
}

#[test]
fn traps_behave_the_same() {
    for entry in fs::read_dir(traps()).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if name.ends_with(".ts") {
            continue;
        }
        for tools in ALL_TOOLS {
            let project = project_on(tools, &[(name, &fs::read_to_string(&path).unwrap())]);
            let expected = project.plain(&format!("node {name}")).exits(0);
            for flags in ["", "--counts", "--paths"] {
                let recorded = project.covlens(&format!("run {flags} -- node {name}"));
                assert_eq!(
                    recorded.exits(0).stdout,
                    expected.stdout,
                    "{name} {tools:?}"
                );
                assert!(
                    project.lines(name, "covered").len() > 10,
                    "{name} {tools:?}"
                );
            }
        }
    }
}

#[test]
fn a_source_that_is_read_as_data_is_the_original() {
    let main = "
        const fs = require('fs');
        require('./lib.js');
        const path = require.resolve('./lib.js');
        fs.writeFileSync(path, fs.readFileSync(path, 'utf8'));
        fs.promises.readFile(path).then((text) => console.log(`${text}`));";
    let library = common_js_library();
    let project = project(&[("lib.js", &library), ("main.js", main)]);
    let output = project.covlens("run -- node main.js").exits(0);
    assert_eq!(output.stdout, format!("{library}\n"));
    assert_eq!(
        fs::read_to_string(project.root.join("lib.js")).unwrap(),
        library
    );
    assert_complete(&project);
}

#[test]
fn both_kinds_of_module_load_each_other() {
    let files = [
        (
            "main.mjs",
            "import { n } from './old.cjs';\nconsole.log(n);",
        ),
        ("old.cjs", "exports.n = require('./new.mjs').n;"),
        ("new.mjs", "export { n } from './leaf.mjs';"),
        ("leaf.mjs", "export const n = 7;"),
    ];
    for tools in ALL_TOOLS {
        let project = project_on(tools, &files);
        project.covlens("run -- node main.mjs").exits(0).prints("7");
        assert_eq!(project.lines("old.cjs", "covered"), [1], "{tools:?}");
        assert_eq!(project.lines("leaf.mjs", "covered"), [1], "{tools:?}");
    }
}

#[test]
fn a_source_that_changes_during_the_run_runs_as_it_is_and_is_listed() {
    let main = "require('fs').writeFileSync('lib.js', 'console.log(2)');\nrequire('./lib.js');";
    let project = project(&[("lib.js", "console.log(1)"), ("main.js", main)]);
    project.covlens("run -- node main.js").exits(0).prints("2");
    assert_eq!(project.json("report")["skipped"][0]["path"], "lib.js");
}
