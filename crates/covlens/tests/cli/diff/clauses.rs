//! An edit to a clause counts for the first statement in it.

use super::lines::script;
use super::*;
use crate::go::with_go;

#[test]
fn in_python() {
    let text = "\
try:
    int('x')
except KeyError:
    print(1)
except ValueError:
    print(2)
    print(3)
match 1:
    case 1:
        print(4)
    case 2:
        print(5)
";
    let cases = [
        ("KeyError", "OSError", "a.py missed 4"),
        ("ValueError", "Exception", "a.py covered 6"),
        ("case 1", "case 1 | 3", "a.py covered 10"),
        ("case 2", "case 3", "a.py missed 12"),
        (
            "(5)\n",
            "(5)\n    case _:\n        print(6)\n",
            "a.py missed 14",
        ),
    ];
    for (old, new, expected) in cases {
        assert_diff(&script("a.py", "python", text, &[(old, new)]), &[expected]);
    }
}

#[test]
fn in_javascript() {
    let text = "\
switch (1) {
  case 1:
    console.log(1);
    break;
  case 2:
    console.log(2);
}
try {
  console.log(3);
} catch (error) {
  console.log(4);
}
";
    let cases = [
        ("case 1", "case 2 - 1", "a.js covered 3"),
        ("case 2", "case 3", "a.js missed 6"),
        ("  case 1", "  case 0:\n  case 1", "a.js partial 1"),
        ("(error)", "({ code })", "a.js missed 11"),
    ];
    for (old, new, expected) in cases {
        assert_diff(&script("a.js", "node", text, &[(old, new)]), &[expected]);
    }
}

#[test]
fn in_go() {
    let text = "\
package main
func main() {
	switch n := 1; {
	case n < 2:
		println(1)
	case n > 5:
		println(2)
	}
}
";
    let module = ("go.mod", "module example.com/m\n\ngo 1.22\n");
    let project = on_topic(with_go(Project::with(&[module, ("m.go", text)])));
    replace(&project, "m.go", "n < 2", "n < 3");
    replace(&project, "m.go", "n > 5", "n > 6");
    assert_eq!(
        verdicts_after(&project, "run -- go run ."),
        ["m.go covered 5 missed 7"]
    );
}

#[test]
fn in_rust_an_arm_within_a_statement_counts_alone() {
    let text = "\
fn main() {
    let size = match std::env::args().count() {
        0 => 10,
        1 => 20,
        _ => 30,
    };
    println!(\"{size}\");
}
";
    let project = on_topic(crate::rust::project(&[("src/main.rs", text)]));
    replace(&project, "src/main.rs", "20", "21");
    assert_eq!(
        verdicts_after(&project, "run -- cargo run"),
        ["src/main.rs covered 4"]
    );
}

#[test]
fn in_javascript_an_arrow_in_a_table_counts_alone() {
    let text = "const table = {\n  a: () => 1,\n  b: () => 2,\n};\ntable.a();\n";
    let project = script("a.js", "node", text, &[("=> 1", "=> 3")]);
    assert_diff(&project, &["a.js covered 2"]);
}
