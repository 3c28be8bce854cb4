//! A project's test command may lint the whole folder, and so also what covlens keeps there.

use super::{installed, project};

#[test]
fn eslint_prettier_and_nodes_runner_find_nothing_in_what_covlens_writes() {
    let programs = installed("linters/node_modules/.bin");
    let programs = programs.display();
    let check = format!("{programs}/eslint . && {programs}/prettier --check . && node --test\n");
    let settings = "export default [{ rules: { \"no-undef\": \"error\" } }];\n";
    let test =
        "import test from \"node:test\";\nimport { a } from \"./lib.mjs\";\ntest(\"a\", a);\n";
    let project = project(&[
        ("package.json", "{}\n"),
        ("eslint.config.mjs", settings),
        ("lib.mjs", "export function a() {}\n"),
        ("lib.test.mjs", test),
        ("check.sh", &check),
    ]);
    project.covlens("run -- sh check.sh").exits(0);
    project.covlens("dashboard").exits(0);
    project.covlens("run -- sh check.sh").exits(0);
}
