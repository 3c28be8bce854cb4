//! Which lines count as changed, and their verdicts, in each language.

use serde_json::json;

use super::*;
use crate::go::with_go;

/// Runs the script as it is after the edits.
pub fn script(name: &str, program: &str, text: &str, edits: &[(&str, &str)]) -> Project {
    let project = repository(&[(name, text)]);
    for (old, new) in edits {
        replace(&project, name, old, new);
    }
    project
        .covlens(&format!("run -- {program} {name}"))
        .exits(0);
    project
}

#[test]
fn a_line_is_covered_only_with_all_its_statements_branches_and_functions() {
    let added = "\
x = 1
# A comment

if x:
    y = 2
y = 3 if x else 4
unused = lambda: 5
if not x: y = 6
def never():
    return 7
";
    let project = script("a.py", "python", "x = 1\n", &[("x = 1\n", added)]);
    assert_diff(&project, &["a.py covered 5 partial 4 6 7 8 9 missed 10"]);
    assert_eq!(
        project.json("diff")["lines"],
        json!({"covered": 1, "total": 7})
    );

    let lenient = project.json("diff --lenient");
    assert_eq!(lenient["lines"], json!({"covered": 6, "total": 7}));
    assert_eq!(
        lenient["files"][0]["covered_lines"],
        json!([4, 5, 6, 7, 8, 9])
    );
}

const LONG_PYTHON: &str = "\
import functools
@functools.lru_cache(
    maxsize=1,
)
def total(
    a,
    b=2,
):
    'Adds.'
    return sum([
        a,
        # then
        b,
        3,
    ])
if (total(1)
        and total(2)):
    pass
";

#[test]
fn an_edit_anywhere_in_a_long_statement_counts_for_that_statement() {
    let cases: [(&str, &str, &[&str]); 8] = [
        ("        3,", "        4,", &["a.py covered 10"]),
        ("        3,\n", "", &["a.py covered 10"]),
        ("b=2", "b=3", &["a.py covered 5"]),
        ("maxsize=1", "maxsize=2", &["a.py covered 5"]),
        ("total(2)", "total(3)", &["a.py partial 16"]),
        ("    pass", "    print()", &["a.py covered 18"]),
        ("# then", "# next\n", &[]),
        ("Adds.", "Sums.", &[]),
    ];
    for (old, new, expected) in cases {
        let project = script("a.py", "python", LONG_PYTHON, &[(old, new)]);
        assert_eq!(verdicts(&project, "diff"), expected, "{old}");
    }
}

#[test]
fn removing_whole_statements_changes_no_line() {
    let text = "a = 1\nb = [\n    2,\n]\nc = [\n    3,\n]\nd = 4\ne = 5\n";
    let edits = [("a = 1\n", ""), ("b = [\n    2,\n]\n", ""), ("e = 5\n", "")];
    assert_diff(&script("a.py", "python", text, &edits), &[]);
}

const JAVASCRIPT: &str = "\
const sizes = {
  small: 1,
};
[1, 2].forEach((it) => {
  // Says it.
  console.log(it);
});
let n = 0;
do {
  n += 1;
} while (n < 2);
class Cart {
  empty() {
    return true;
  }
}
new Cart().empty();
";

#[test]
fn in_javascript_the_body_of_a_callback_is_no_part_of_the_statement_around_it() {
    let cases: [(&str, &str, &[&str]); 6] = [
        ("small: 1", "small: 2", &["a.js covered 1"]),
        ("log(it)", "log(it + 1)", &["a.js covered 6"]),
        ("Says", "Prints", &[]),
        ("n < 2", "n < 3", &["a.js covered 9"]),
        ("return true", "return false", &["a.js covered 14"]),
        (
            "let n = 0;",
            "let n = 0;\nif (n) {\n  n = 5;\n}",
            &["a.js partial 9 missed 10"],
        ),
    ];
    for (old, new, expected) in cases {
        let project = script("a.js", "node", JAVASCRIPT, &[(old, new)]);
        assert_eq!(verdicts(&project, "diff"), expected, "{old}");
    }
}

#[test]
fn a_change_to_go_has_verdicts_and_lost_lines() {
    let source = "\
package m

func Sign(n int) int {
	if n < 0 {
		return -1
	}
	return max(
		n,
		1,
	)
}
";
    let test = "package m\nimport \"testing\"\nfunc TestSign(t *testing.T) { Sign(-1); Sign(1) }\n";
    let module = ("go.mod", "module example.com/m\n\ngo 1.22\n");
    let files = [module, ("m.go", source), ("m_test.go", test)];
    let project = on_topic(with_go(Project::with(&files)));
    project.covlens("run").exits(0);
    replace(&project, "m.go", "n < 0", "n < -5");
    replace(
        &project,
        "m.go",
        "\t\t1,\n\t)\n}\n",
        "\t\t2,\n\t)\n}\n\nfunc Zero() int {\n\treturn 0\n}\n",
    );
    project.covlens("run").exits(0);
    assert_diff(&project, &["m.go covered 7 partial 4 missed 14 lost 5"]);
}

#[test]
fn in_typescript_a_change_to_types_alone_has_no_lines() {
    let source = "\
interface Options {
  wide: boolean;
}
export function width(options: Options): number {
  return Math.max(
    1,
    2,
  );
}
";
    let test = "import { test } from 'vitest';
import { width } from './lib';
test('width', () => { width({ wide: true }); });
";
    let project = repository(&[
        ("package.json", "{}"),
        ("lib.ts", source),
        ("lib.test.ts", test),
    ]);
    let runners = crate::support::repository().join(".tools/javascript/runners/node_modules");
    std::os::unix::fs::symlink(runners, project.root.join("node_modules")).unwrap();
    replace(&project, "lib.ts", "wide: boolean", "wide?: boolean");
    assert_eq!(
        verdicts_after(&project, "run -- node_modules/.bin/vitest run --no-cache"),
        [""; 0]
    );
    replace(&project, "lib.ts", "2,", "options.wide ? 3 : 2,");
    assert_eq!(
        verdicts_after(&project, "run -- node_modules/.bin/vitest run --no-cache"),
        ["lib.ts partial 5"]
    );
}
