//! Istanbul's JSON, for `nyc report`.

use serde_json::{Value, json};

use super::{our_figure, read, run_tool, save_report};
use crate::support::Project;

const LIBRARY: &str = "\
const smile = '😀é'; const twice = (x) => x * 2;
function size(x, unit = x > 1 ? 's' : '') {
  if (x > 9) return 'big';
  return [x,
    x ? 'some' : 'none', unit];
}
function unused() {}
size(1);
[() => 1, () => 2][0]();
";

#[test]
fn nyc_gives_our_figures() {
    let project = Project::with(&[("package.json", "{}"), ("lib.js", LIBRARY)]);
    project.covlens("run -- node lib.js").exits(0);
    let report = save_report(&project, "istanbul", ".nyc_output/coverage-final.json");
    let reporters = ["report", "--reporter=json-summary", "--reporter=html"];
    run_tool(
        &project,
        "javascript/readers/node_modules/.bin/nyc",
        &reporters,
    );

    let summary = read(&project, "coverage/coverage-summary.json");
    let summary: Value = serde_json::from_str(&summary).unwrap();
    for measure in ["lines", "statements", "branches", "functions"] {
        let (covered, total) = our_figure(&project, measure);
        assert!(covered > 0, "{measure}");
        assert_eq!(summary["total"][measure]["covered"], covered, "{measure}");
        assert_eq!(summary["total"][measure]["total"], total, "{measure}");
    }
    let page = read(&project, "coverage/lib.js.html");
    let missed = "title=\"statement not covered\" >return 'big';</span>";
    assert!(page.contains(missed), "{page}");

    // The emoji takes two UTF-16 units and the accented letter one, but together six bytes.
    let report: Value = serde_json::from_str(&report).unwrap();
    let file = &report[project.root.join("lib.js").to_str().unwrap()];
    assert_eq!(
        file["statementMap"]["1"]["start"],
        json!({"line": 1, "column": 21})
    );
}
