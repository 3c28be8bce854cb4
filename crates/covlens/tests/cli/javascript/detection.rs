//! Which files are sources, and which commands are suites.

use super::{A, common_js_library, project};
use crate::support::{Output, Project};

const TEST: &str = "require('node:test')('test_a', () => { require('./lib.js').a(); });";

#[test]
fn tests_settings_and_build_output_are_no_sources() {
    let minified = "a();".repeat(1000);
    let left_out = [
        "a.test.js",
        "src/a.spec.tsx",
        "src/__tests__/a.js",
        "src/types.d.ts",
        "src/main.js",
        "jest.config.js",
        "dist/index.js",
        "lib/main.js",
        "spec/helper.js",
        "public/lib.min.js",
    ];
    let project = project(&[("public/packed.js", &minified)]);
    let sources = [
        "index.js",
        "src/app.config.ts",
        "src/main.ts",
        "src/spec/a.js",
    ];
    for path in left_out.into_iter().chain(sources) {
        project.write(path, "console.log(1);");
    }
    project.covlens("run -- node index.js").exits(0);
    assert_eq!(project.paths(), sources);
}

fn replacing_node_options() -> Project {
    let settings = r#"{"scripts": {"test": "NODE_OPTIONS=--no-warnings node --test"}}"#;
    project(&[
        ("package.json", settings),
        ("lib.js", &common_js_library()),
        ("a.test.js", TEST),
    ])
}

#[test]
fn a_test_script_is_recorded_even_if_it_replaces_node_options() {
    let project = replacing_node_options();
    project.covlens("run").exits(0).says("npm test");
    assert_eq!(project.tests_at(A), ["test_a"]);
}

/// `manager` stands first on `PATH` for `program`.
fn assert_recorded_behind(program: &str, manager: &str) {
    let mut project = replacing_node_options();
    let shim = format!("shims/{program}");
    project.write(&shim, manager);
    Output::of(project.command("chmod").args(["+x", &shim])).exits(0);
    project.env.insert("OWN_PATH", project.env["PATH"].clone());
    let path = format!("{}/shims:{}", project.root.display(), project.env["PATH"]);
    project.env.insert("PATH", path);
    project.covlens("run").exits(0);
    assert_eq!(project.tests_at(A), ["test_a"]);
}

#[test]
fn a_version_manager_that_looks_node_up_again_finds_the_real_one() {
    // As nodenv does for its `system` version, but giving up where that would loop.
    let manager = r#"#!/bin/sh
export ROUNDS=x$ROUNDS
test "$ROUNDS" != xxxxxx || exit 99
others=$(echo "$PATH" | tr : '\n' | grep -Fxv "${0%/*}" | paste -sd:)
exec "$(PATH=$others command -v node)" "$@"
"#;
    assert_recorded_behind("node", manager);
}

#[test]
fn a_version_manager_may_put_its_own_node_first() {
    let manager = r#"#!/bin/sh
PATH=$OWN_PATH:$PATH exec npm "$@"
"#;
    assert_recorded_behind("npm", manager);
}

#[test]
fn without_a_script_the_installed_runner_is_taken() {
    let project = project(&[
        ("package.json", r#"{"devDependencies": {"mocha": "*"}}"#),
        ("lib.js", &common_js_library()),
        (
            "test/a.js",
            "it('test_a', () => { require('../lib.js').a(); });",
        ),
    ]);
    project.covlens("run").exits(0).says("mocha");
    assert_eq!(project.tests_at(A), ["test_a"]);
}

#[test]
fn each_package_is_a_suite_unless_the_root_runs_them_all() {
    let project = project(&[("package.json", r#"{"workspaces": ["packages/*"]}"#)]);
    for name in ["one", "two"] {
        let settings = format!(r#"{{"name": "{name}", "scripts": {{"test": "node --test"}}}}"#);
        project.write(&format!("packages/{name}/package.json"), settings);
        project.write(&format!("packages/{name}/lib.js"), common_js_library());
        project.write(&format!("packages/{name}/a.test.js"), TEST);
    }
    let tests_of_two = || project.json("tests packages/two/lib.js:2")["tests"].clone();

    project.covlens("run").exits(0);
    assert_eq!(tests_of_two().as_array().unwrap().len(), 1);
    assert_eq!(tests_of_two()[0]["id"], "packages/two/a.test.js::test_a");
    assert_eq!(tests_of_two()[0]["suite"], "javascript:packages/two");

    let settings =
        r#"{"workspaces": ["packages/*"], "scripts": {"test": "npm test --workspaces"}}"#;
    project.write("package.json", settings);
    project.covlens("run").exits(0);
    assert_eq!(project.json("report")["tests"]["total"], 2);
    assert_eq!(tests_of_two()[0]["suite"], "javascript");
}

#[test]
fn an_unknown_runner_gives_coverage_without_tests_and_says_so() {
    let library = common_js_library();
    let project = project(&[
        ("lib.js", &library),
        ("test.js", "require('./lib.js').a();"),
    ]);
    let output = project.covlens("run -- node test.js");
    output.exits(0).says("no known test runner");
    assert_eq!(project.lines("lib.js", "covered"), [2, 13]);
}

#[test]
fn a_package_that_the_root_script_does_not_run_is_a_suite_of_its_own() {
    let settings = r#"{"scripts": {"test": "npm run one", "one": "cd one && npm test"}}"#;
    let project = project(&[
        ("package.json", settings),
        ("template/package.json", "{{ name }}"),
    ]);
    for name in ["one", "two"] {
        project.write(
            &format!("{name}/package.json"),
            r#"{"scripts": {"test": "node --test"}}"#,
        );
        project.write(&format!("{name}/lib.js"), common_js_library());
        project.write(&format!("{name}/a.test.js"), TEST);
    }
    project.covlens("run").exits(0);
    let answer = project.json("tests");
    let tests = answer["tests"].as_array().unwrap().iter();
    let suites: Vec<_> = tests.map(|test| test["suite"].as_str().unwrap()).collect();
    assert_eq!(suites, ["javascript", "javascript:two"]);
}
