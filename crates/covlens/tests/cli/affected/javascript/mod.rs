//! Selecting tests under each of JavaScript's runners.

mod files;
mod running;
mod setups;
mod sources;
mod test_code;

use super::selected_by_new;
use crate::javascript::{Tools, assert_complete, project_on};
use crate::support::Project;

const LIBRARY: &str = "\
function add(a, b) {
  return a + b;
}
function negate(a) {
  return -a;
}
export { add, negate };
";

/// A run that loads no source gives an incomplete record, with which all tests are selected.
const IDLE_SOURCE: (&str, &str) = ("lib.js", "exports.a = 1;");

/// A project whose tests have all passed behind `npm test`.
#[track_caller]
fn recorded_on(tools: Tools, script: &str, files: &[(&str, &str)]) -> Project {
    let project = project_on(tools, files);
    let settings = serde_json::json!({ "scripts": { "test": script } });
    project.write("package.json", settings.to_string());
    project.covlens("run").exits(0);
    assert_complete(&project);
    project
}
