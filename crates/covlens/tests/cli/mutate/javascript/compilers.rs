//! Mutants of sources that go through a compiler.

use super::{mutate_under, project, verdicts};

#[test]
fn under_ts_jest_an_edit_that_no_test_notices_may_still_not_compile() {
    let settings = r#"{"compilerOptions":
        {"strict": true, "lib": ["es5"], "types": [], "skipLibCheck": true}}"#;
    let library = "export const side = (): 'left' => 'left';\nexport const ROW = [1];";
    let tests = "import { ROW, side } from './lib';
        declare const it: any, expect: any;
        it('uses both', () => { side(); expect(ROW.map((n) => n * 2)).toEqual([2]); });";
    let project = project(&[
        ("tsconfig.json", settings),
        ("lib.ts", library),
        ("a.test.ts", tests),
    ]);
    let (report, _) = mutate_under(&project, "jest --preset ts-jest");
    assert_eq!(
        verdicts(&report),
        ["CompileError 1: 'left' => ''", "Killed 2: 1 => 2"]
    );
    assert!(report.giving("''").reason().contains("TS2322"));
}

#[test]
fn babel_compiles_switched_jsx_and_keeps_no_mutant_for_a_plain_run() {
    let library = "/** @jsx make */
const make = (tag, _, child) => child;
export const view = (on) => <p>{on && 'on'}</p>;";
    let tests = "import { view } from './view.jsx';
        it('shows', () => {
          require('assert').equal(view(true), 'on');
          console.log('switches:', `${view}`.includes('__cov'));
        });";
    let project = project(&[
        (
            ".babelrc",
            r#"{"presets": ["@babel/preset-env", "@babel/preset-react"]}"#,
        ),
        ("view.jsx", library),
        ("a.test.js", tests),
    ]);
    let (report, starts) = mutate_under(&project, "jest");
    assert_eq!(report.with_status("Killed").len(), 4);
    assert_eq!(starts, 1);
    project.plain("jest").exits(0).prints("switches: false");
}
