//! What only looks alike once names and values are taken away.

use super::{OTHER, assert_no_clones, clones};
use crate::support::Project;

/// Forty rows, with `#` replaced by a number that counts up from `first`.
fn rows(row: &str, first: usize) -> String {
    let numbered = (first..first + 40).map(|it| row.replace('#', &it.to_string()) + "\n");
    numbered.collect()
}

#[test]
fn equal_lists_of_imports_are_no_clones() {
    let lists = [
        ("py", "", "from m# import a, b", OTHER),
        ("ts", "", "import { a# } from './m#';", "run();"),
        ("js", "", "const a# = require('./m#');", "run();"),
        ("go", "package p\n", "import \"m#\"", "func f() {}"),
    ];
    for (extension, head, row, code) in lists {
        let imports = format!("{head}{}", rows(row, 0));
        let project = Project::with(&[
            (&format!("a.{extension}"), &imports),
            (&format!("b.{extension}"), &format!("{imports}{code}")),
        ]);
        assert_no_clones(&project, "");
    }
}

#[test]
fn tables_of_the_same_shape_are_no_clones() {
    let tables = [
        ("py", "TABLE = [\n", "    (#, 'name#', -#.5),", "]\n"),
        ("py", "TABLE = {\n", "    'key#': Entry(#, 'name'),", "}\n"),
        ("py", "class Code(Enum):\n", "    CODE_# = auto(#)", ""),
        ("py", "", "FLAG_# = 1 << #", ""),
        ("py", "", "register('name#', handler#)", ""),
        (
            "js",
            "export const table = [\n",
            "  { id: #, name: 'n#' },",
            "];\n",
        ),
        ("ts", "interface Row {\n", "  field#: string;", "}\n"),
        (
            "go",
            "package p\nvar table = []Row{\n",
            "\t{#, \"n#\"},",
            "}\n",
        ),
        ("go", "package p\nconst (\n", "\tCode# = #", ")\n"),
    ];
    for (extension, head, row, tail) in tables {
        let table = |first| format!("{head}{}{tail}", rows(row, first));
        let project = Project::with(&[
            (&format!("a.{extension}"), &table(0)),
            (&format!("b.{extension}"), &table(100)),
        ]);
        assert_eq!(clones(&project, ""), Vec::<String>::new(), "{row}");
    }
}

#[test]
fn a_table_that_was_copied_with_its_values_is_one_clone() {
    let table = format!("TABLE = [\n{}]\n", rows("    (#, 'name#'),", 0));
    let project = Project::with(&[("a.py", &table), ("b.py", &format!("{OTHER}{table}"))]);
    assert_eq!(clones(&project, ""), ["a.py:1-42 b.py:2-43"]);
}

#[test]
fn a_calculation_is_no_table_however_alike_its_steps_are() {
    let steps = |name: &str| {
        let steps = (1..=10).map(|it| format!("    {name}{it} = {name}{} + {it}\n", it - 1));
        format!(
            "def f({name}0):\n{}    return {name}10\n",
            String::from_iter(steps)
        )
    };
    let project = Project::with(&[("a.py", &steps("x")), ("b.py", &steps("y"))]);
    assert_eq!(clones(&project, ""), ["a.py:1-12 b.py:1-12"]);
}

#[test]
fn a_shared_licence_is_no_clone() {
    let licence = rows("// Clause #.", 0);
    let project = Project::with(&[
        ("a.js", &format!("{licence}run();\n")),
        ("b.js", &format!("{licence}run();\nstop();\n")),
    ]);
    assert_no_clones(&project, "");
}
