//! What may differ between the places of a clone, in each language.

use super::{TOTAL, assert_no_clones, clones, renamed};
use crate::support::Project;

const JAVASCRIPT: &str = "\
function total(items, limit) {
  let result = 0;
  for (const item of items) {
    if (item.price > limit) continue;
    result += item.price * item.count;
  }
  if (!result) {
    throw new Error('empty');
  }
  return round(result, 2);
}
";

const GO: &str = "\
package shop

func Total(items []Item, limit int) (int, error) {
	result := 0
	for _, item := range items {
		if item.Price > limit {
			continue
		}
		result += item.Price * item.Count
	}
	log(\"total\", result)
	return round(result, 2), nil
}
";

#[test]
fn python_is_compared_through_layout_comments_and_docstrings() {
    let reformatted = renamed()
        .replace("limit):\n", "limit,):\n    '''What it weighs.'''\n")
        .replace(
            "box.price * box.count",
            "(\n  box.price  # each\n  *box.count\n)",
        )
        .replace("    ", "\t");
    let project = Project::with(&[("a.py", TOTAL), ("b.py", &reformatted)]);
    assert_eq!(clones(&project, ""), ["a.py:1-11 b.py:1-15"]);
}

#[test]
fn javascript_and_typescript_are_compared_with_each_other() {
    let reformatted = JAVASCRIPT
        .replace(';', "")
        .replace("let", "/* so far */ var")
        .replace("item", "box")
        .replace("price", "default")
        .replace("'empty'", "`no ${boxs}`")
        .replace(") {\n    throw", ")\n  {\n    throw");
    let project = Project::with(&[("a.js", JAVASCRIPT), ("b.ts", &reformatted)]);
    assert_eq!(clones(&project, ""), ["a.js:1-11 b.ts:1-12"]);
}

#[test]
fn an_exported_function_is_a_copy_of_one_that_is_not() {
    let exported = format!("export {JAVASCRIPT}");
    let project = Project::with(&[("a.js", JAVASCRIPT), ("b.js", &exported)]);
    assert_eq!(clones(&project, ""), ["a.js:1-11 b.js:1-11"]);
}

#[test]
fn go_is_compared_through_layout_comments_names_and_values() {
    let reformatted = GO
        .replace("shop\n", "depot\n\nimport \"fmt\"\n")
        .replace("tem", "nvoice")
        .replace("(\"total\", result)", "(\n`sum`, // why\nresult,\n)");
    let project = Project::with(&[("a.go", GO), ("depot/b.go", &reformatted)]);
    assert_eq!(clones(&project, ""), ["a.go:3-13 depot/b.go:5-18"]);
}

#[test]
fn go_that_gives_new_a_value_is_compared() {
    let newest = format!("{GO}\nvar limit = new(2 + 3)\n");
    let project = Project::with(&[("a.go", GO), ("b.go", &newest)]);
    assert_eq!(clones(&project, ""), ["a.go:3-13 b.go:3-13"]);
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let samples = [
        ("py", TOTAL, "1-11"),
        ("js", JAVASCRIPT, "1-11"),
        ("go", GO, "3-13"),
    ];
    for (extension, text, lines) in samples {
        let saved = text.replace("result", "sum").replace('\n', "\r\n");
        let project = Project::with(&[
            (&format!("a.{extension}"), text),
            (
                &format!("b.{extension}"),
                &format!("\u{feff}{}", saved.trim_end()),
            ),
        ]);
        let expected = format!("a.{extension}:{lines} b.{extension}:{lines}");
        assert_eq!(clones(&project, ""), [expected]);
    }
}

#[test]
fn one_language_is_no_copy_of_another() {
    let text = "x = f(x) + 1\n".repeat(12);
    let project = Project::with(&[("a.py", &text), ("b.js", &format!("// JavaScript\n{text}"))]);
    assert_no_clones(&project, "");
}

#[test]
fn a_file_that_does_not_parse_is_listed_and_the_rest_compared() {
    let project = Project::with(&[
        ("a.py", TOTAL),
        ("b.py", TOTAL),
        ("bad.go", "package bad\n\nfunc {{{\n"),
        ("bad.js", "\nlet = = 1\n"),
        ("bad.py", "def (:\n"),
        ("empty.py", ""),
    ]);
    assert_eq!(clones(&project, ""), ["a.py:1-11 b.py:1-11"]);
    let answer = project.json("duplicates");
    let skipped = answer["skipped"].as_array().unwrap().iter();
    let paths = Vec::from_iter(skipped.map(|it| it["path"].as_str().unwrap()));
    assert_eq!(paths, ["bad.go", "bad.js", "bad.py"]);
    project.covlens("duplicates").exits(0).prints("bad.js:2");
}

#[test]
fn a_long_script_without_semicolons_is_not_taken_for_a_deep_one() {
    let project = Project::with(&[("a.js", &"x = f(x) + 1\n".repeat(100_000))]);
    assert_eq!(clones(&project, ""), ["a.js:1-50000 a.js:50001-100000"]);

    for line in ["if (x)\n", "if (x)\ny()\nelse\n", "x = typeof\n", "x +\n"] {
        project.write("a.js", line.repeat(300_000) + "x");
        (project.covlens("duplicates").exits(0)).prints("nested more than");
    }
}
