//! Sources that go through a compiler, and compilers' caches.

use std::fs;

use super::behaviour::traps;
use super::{Tools, assert_complete, module_library, project, project_on};

const TYPED: &str = "\
interface Point {
  x: number;
}

export function side(point: Point): string {
  if (point.x < 0) {
    return 'left';
  }
  return 'right';
}
";

const STRICTEST: &str = r#"{"compilerOptions": {
    "strict": true, "target": "es2022", "module": "commonjs", "types": ["jest"],
    "allowUnreachableCode": false, "noImplicitReturns": true, "noUnusedLocals": true,
    "noUnusedParameters": true, "noFallthroughCasesInSwitch": true, "skipLibCheck": true
}}"#;

#[test]
fn ts_jest_finds_the_same_type_errors() {
    let trap = fs::read_to_string(traps().join("types_still_check.ts")).unwrap();
    let project = project(&[
        ("tsconfig.json", STRICTEST),
        ("trap.ts", &trap),
        ("a.test.ts", "import './trap';\nit('test_types', () => {});"),
    ]);
    for flags in ["", "--paths"] {
        let command = format!("run {flags} -- jest --preset ts-jest");
        project.covlens(&command).exits(0);
        assert!(project.lines("trap.ts", "covered").contains(&10));
        assert_complete(&project);
    }

    project.write("trap.ts", "export const wrong: number = 'text';");
    let output = project.covlens("run -- jest --preset ts-jest");
    output.exits(1).says("TS2322");
}

#[test]
fn tsx_runs_both_kinds_of_module_at_their_own_lines() {
    for kind in ["commonjs", "module"] {
        let project = project(&[
            ("package.json", &format!(r#"{{"type": "{kind}"}}"#)),
            ("side.ts", TYPED),
            (
                "a.test.ts",
                "import { test } from 'node:test'; import { side } from './side';
                test('test_right', () => { side({ x: 1 }); });",
            ),
        ]);
        project.plain("tsx --test a.test.ts").exits(0);
        for command in ["tsx --test a.test.ts", "node --import tsx a.test.ts"] {
            project.covlens(&format!("run -- {command}")).exits(0);
            assert_eq!(project.lines("side.ts", "missed"), [7], "{kind} {command}");
            assert_eq!(project.tests_at("side.ts:9"), ["test_right"]);
            assert_complete(&project);
        }
    }
}

#[test]
fn jsx_runs_through_babel_in_jsdom_with_mocks_and_fake_timers() {
    let view = "\
/** @jsx make */
jest.mock('./other.js', () => ({ word: () => 'mocked' }));
const make = (tag, _, child) => `${tag}:${child}`;
export const view = (on) => (
  <p>{on && require('./other.js').word()}</p>
);";
    let tests = "/** @jest-environment jsdom */
        import { view } from './view.jsx';
        jest.mock('fs');
        jest.useFakeTimers();
        it('test_view', () => { expect(view(true)).toBe('p:mocked'); });";
    let project = project(&[
        (
            ".babelrc",
            r#"{"presets": ["@babel/preset-env", "@babel/preset-react"]}"#,
        ),
        ("view.jsx", view),
        ("other.js", "exports.word = () => 'real';"),
        ("a.test.js", tests),
    ]);
    project.plain("jest").exits(0);
    project.covlens("run -- jest").exits(0);
    assert_eq!(project.tests_at("view.jsx:5"), ["test_view"]);
    assert_eq!(project.lines("other.js", "missed"), [1]);
    assert_complete(&project);
}

#[test]
fn caches_serve_neither_kind_of_run_the_code_of_the_other() {
    let tests = "import { a } from './lib.js';
        it('test_a', () => { a(); console.log('probes:', `${a}`.includes('__cov')); });";
    let mut project = project(&[
        (".babelrc", r#"{"presets": ["@babel/preset-env"]}"#),
        ("lib.js", &module_library()),
        ("a.test.js", tests),
    ]);
    let cache = project.root.with_file_name("babel.json");
    project
        .env
        .insert("BABEL_CACHE_PATH", cache.display().to_string());
    for command in ["mocha -r @babel/register a.test.js", "jest"] {
        project.plain(command).exits(0).prints("probes: false");
        for _ in 0..2 {
            project.covlens(&format!("run -- {command}")).exits(0);
            assert_eq!(project.tests_at("lib.js:2"), ["test_a"], "{command}");
        }
        project.plain(command).exits(0).prints("probes: false");
    }
}

#[test]
fn vite_compiles_typescript_but_gives_raw_imports_the_original() {
    let tests = "import { expect, it } from 'vitest';
        import { side } from './side';
        import text from './side.ts?raw';
        it('test_left', () => { side({ x: -1 }); expect(text).not.toContain('__cov'); });";
    let project = project(&[("side.ts", TYPED), ("a.test.ts", tests)]);
    for pool in ["forks", "threads", "vmThreads"] {
        project
            .covlens(&format!("run -- vitest run --pool {pool}"))
            .exits(0);
        assert_eq!(project.tests_at("side.ts:7"), ["test_left"], "{pool}");
        assert_eq!(project.lines("side.ts", "missed"), [9]);
        assert_complete(&project);
    }
}

#[test]
fn a_build_during_the_run_gets_no_probes() {
    let project = project(&[("side.ts", TYPED)]);
    let output = project.covlens("run -- tsc --types jest --skipLibCheck --outDir dist side.ts");
    output.exits(0).says("nothing was measured");
    let built = fs::read_to_string(project.root.join("dist/side.js")).unwrap();
    assert!(!built.contains("__cov"), "{built}");
}

#[test]
fn node_strips_types_by_itself() {
    let main = "import { side } from './side.mts';\nside({ x: 1 });";
    let project = project_on(Tools::Newer, &[("side.mts", TYPED), ("main.mts", main)]);
    project.covlens("run -- node main.mts").exits(0);
    assert_eq!(project.lines("side.mts", "covered"), [6, 9]);
}

#[test]
fn running_build_output_is_pointed_out() {
    let project = project(&[("main.js", "import('./dist/a.mjs');"), ("dist/a.mjs", "")]);
    project
        .covlens("run -- node main.js")
        .exits(0)
        .says("code in dist/ ran");
}

#[test]
fn full_coverage_by_istanbul_in_the_same_run_stays_full() {
    let library = "exports.first = (list) => {
      /* istanbul ignore else */
      if (list) for (const item of list) switch (item) { case 1: case 2: return item; }
    };";
    let threshold = r#"{"branches": 100, "statements": 100, "functions": 100}"#;
    let settings = format!(r#"{{"jest": {{"coverageThreshold": {{"global": {threshold}}}}}}}"#);
    let tests = "it('test_a', () => { require('./lib.js').first([1]); });";
    let project = project(&[
        ("package.json", &settings),
        ("lib.js", library),
        ("a.test.js", tests),
    ]);
    for flags in ["", "--paths"] {
        let output = project.covlens(&format!("run {flags} -- jest --coverage"));
        output.exits(0).says("another coverage tool");
        assert_eq!(project.tests_at("lib.js:3"), ["test_a"]);
    }
}

#[test]
fn babel_compiles_typescript_with_probes() {
    let presets = r#"{"presets": ["@babel/preset-env", "@babel/preset-typescript"]}"#;
    let tests = "import { side } from './side';\nit('test_left', () => { side({ x: -1 }); });";
    let project = project(&[
        (".babelrc", presets),
        ("side.ts", TYPED),
        ("a.test.ts", tests),
    ]);
    project.covlens("run -- jest").exits(0);
    assert_eq!(project.tests_at("side.ts:7"), ["test_left"]);
    assert_complete(&project);
}
