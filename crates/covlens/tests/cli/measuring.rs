//! What counts as a line, branch, condition and function, shown on tiny programs.
//!
//! A program states what is expected of each line at its end: `#+` covered, `#~` partial and
//! `#!` missed. A line without a mark must not count.

use serde_json::{Value, json};

use crate::support::{EVERY_PYTHON, MAIN_PYTHON, Project};

#[track_caller]
fn measure_on(version: &str, program: &str) -> Value {
    let project = Project::with(&[("main.py", program)]).on_python(version);
    project.covlens("run -- python main.py").exits(0);
    let report = project.json("report main.py");
    let marked = |marks: &[&str]| -> Value {
        let lines = (1..).zip(program.lines());
        let lines = lines.filter(|(_, line)| marks.iter().any(|mark| line.ends_with(mark)));
        lines.map(|(number, _): (u32, _)| number).collect()
    };
    let file = report["files"][0].clone();
    assert_eq!(
        file["covered_lines"],
        marked(&["#+", "#~"]),
        "covered on {version}"
    );
    assert_eq!(
        file["partial_lines"],
        marked(&["#~"]),
        "partial on {version}"
    );
    assert_eq!(file["missed_lines"], marked(&["#!"]), "missed on {version}");
    assert_eq!(report["skipped"], json!([]), "on {version}");
    file
}

#[track_caller]
fn measure(program: &str) -> Value {
    measure_on(MAIN_PYTHON, program)
}

fn ratio(file: &Value, measure: &str) -> String {
    let ratio = &file["totals"][measure];
    format!("{}/{}", ratio["covered"], ratio["total"])
}

#[test]
fn a_statement_after_one_that_raises_is_missed() {
    measure(
        "
def work(table):            #+
    first = 1               #+
    second = table['key']   #+
    third = 3               #!
    return third            #!
try:                        #+
    work({})                #+
    print('unreached')      #!
except KeyError:
    pass                    #+
else:
    pass                    #!
finally:
    done = True             #+
",
    );
}

#[test]
fn an_if_has_two_arms_with_or_without_else() {
    let file = measure(
        "
def sign(n):            #+
    if n < 0:           #~
        return -1       #!
    elif n == 0:        #+
        return 0        #+
    if n:               #~
        n = 1           #+
    return n            #+
sign(0), sign(5)        #+
",
    );
    assert_eq!(ratio(&file, "branches"), "4/6");
    let missed = json!([{"line": 3, "arm": "true"}, {"line": 7, "arm": "false"}]);
    assert_eq!(file["missed_branches"], missed);
}

#[test]
fn a_loop_is_entered_and_finished_and_a_break_is_neither() {
    let file = measure(
        "
for n in (1, 2):        #+
    pass                #+
for n in ():            #~
    pass                #!
for n in (1, 2):        #~
    try:                #+
        break           #+
    finally:
        pass            #+
after = 1               #+
while n:                #+
    n -= 1              #+
else:
    pass                #+
while True:             #+
    break               #+
",
    );
    assert_eq!(ratio(&file, "branches"), "6/8");
}

#[test]
fn a_match_has_an_arm_per_case_and_one_for_no_match() {
    let file = measure(
        "
def name(n):                    #+
    match n:                    #~
        case 1:
            return 'one'        #+
        case 2 if n and n > 5:
            return 'never'      #!
    match n:                    #~
        case 3: return 'three'  #!
        case other:
            return other        #+
name(1), name(2)                #+
",
    );
    assert_eq!(ratio(&file, "branches"), "3/5");
    assert_eq!(ratio(&file, "conditions"), "2/2");
}

#[test]
fn a_condition_is_covered_once_it_is_evaluated() {
    let file = measure(
        "
a, b = 0, 1                         #+
x = a and b                         #+
y = (b or a) and not (a and b)      #+
try:                                #+
    print(1 / a, b or a)            #+
except ZeroDivisionError:
    pass                            #+
",
    );
    assert_eq!(ratio(&file, "conditions"), "3/8");
    assert_eq!(
        file["missed_conditions"][0],
        json!({"line": 3, "column": 11})
    );
}

#[test]
fn a_missed_statement_arm_or_function_makes_its_line_partial() {
    let file = measure(
        "
def unused():                   #~
    return 1                    #!
def inline(): return 1          #~
value = [                       #~
    1 if unused else 2,
]
called = lambda: 1              #+
uncalled = lambda: called()     #~
if called(): a = 1; b = 2       #~
",
    );
    assert_eq!(ratio(&file, "functions"), "1/4");
    assert_eq!(ratio(&file, "statements"), "8/10");
}

#[test]
fn what_runs_nothing_does_not_count() {
    let file = measure(
        r#"
"""Docstring."""
from __future__ import annotations          #+
from typing import TYPE_CHECKING, overload  #+
if TYPE_CHECKING:
    import nothing
@overload
def f(x: a or b): ...                       #+
def f():                                    #+
    """Docstring."""
    global g
    local: int
    g = 1                                   #+
def documented():                           #+
    """Nothing else."""
f(), documented()                           #+
"#,
    );
    assert_eq!(ratio(&file, "functions"), "2/2");
    assert_eq!(ratio(&file, "conditions"), "0/0");
}

#[test]
fn functions_are_named_with_what_is_around_them() {
    let file = measure(
        "
class Shop:                     #+
    @staticmethod
    async def order():          #~
        def check():            #!
            return lambda: 1    #!
",
    );
    let functions = file["functions"].as_array().unwrap().iter();
    let functions: Vec<_> = functions
        .map(|it| format!("{} {}", it["name"], it["line"]))
        .collect();
    let expected = [
        r#""Shop.order" 4"#,
        r#""Shop.order.check" 5"#,
        r#""Shop.order.check.<lambda>" 6"#,
    ];
    assert_eq!(functions, expected);
}

#[test]
fn markers_leave_out_lines_blocks_and_clauses() {
    let file = measure(
        "
a = 1  # covlens: ignore
def debug():  # pragma: no cover
    print(a or 2)
# covlens: ignore
@staticmethod
def next_statement():
    pass
if a:                       #+
    b = 1                   #+
else:  # PRAGMA: NO COVER
    b = 2
if not a:  # Covlens: Ignore (never happens)
    b = 3
else:
    b = 4                   #+
try:                        #+
    text = '# pragma: no cover'  #+
except OSError:  # noqa  # pragma: nocover
    raise
b = 5  # see covlens: ignore  #+
# covlens: ignore-start
c = 1
d = 2
# covlens: ignore-end
if a:  # pragma: no branch  #+
    e = max(  # covlens: ignore
        1, 2)
if not a:                   #+
    raise SystemExit  # pragma: no cover
",
    );
    assert_eq!(ratio(&file, "branches"), "0/0");
}

#[test]
fn parts_of_f_strings_are_told_apart_on_every_python() {
    let program = r#"
a, b = 0, 1                                                             #+
x = f"{a or b} {a or b} {b or a}" f'''#+
{ {(b or a): (a or b), (a or b): (b or a)} }
{[a and b for _ in (a or [1]) if b or a]} {b:{b or a}}'''
"#;
    for version in EVERY_PYTHON {
        let file = measure_on(version, program);
        let missed = file["missed_conditions"].as_array().unwrap().iter();
        let missed: Vec<_> = missed
            .map(|it| format!("{}:{}", it["line"], it["column"]))
            .collect();
        assert_eq!(
            missed,
            ["3:31", "4:10", "4:40", "5:9", "5:39", "5:52"],
            "on {version}"
        );
    }
}

#[test]
fn counts_say_how_often_each_line_ran() {
    let program = "def twice(n):\n    return n and n * 2\nfor n in range(300):\n    twice(n)\n";
    let project = Project::with(&[("main.py", program)]);
    project.covlens("run --counts -- python main.py").exits(0);
    let counts = project.json("report main.py")["files"][0]["line_counts"].clone();
    let counts: Vec<_> = counts
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["count"].clone())
        .collect();
    assert_eq!(counts, [1, 300, 1, 300]);
    project
        .covlens("report main.py")
        .prints("2 300x +     return n and n * 2");
}

#[test]
fn a_file_counts_the_same_however_it_was_saved() {
    let text =
        "# coding: NAME\nword = 'é\u{80}' or 1; x = word and 2\nif x:\n\x0c\ty = 1\nelse:\n\ty = 2";
    let utf8 = text.replace("NAME", "utf-8");
    let latin1 = text
        .replace("NAME", "Latin_1")
        .chars()
        .map(|it| it as u8)
        .collect();
    let ways: [Vec<u8>; 5] = [
        utf8.clone().into(),
        utf8.replace('\n', "\r\n").into(),
        utf8.replace('\n', "\r").into(),
        format!("\u{feff}{utf8}").into(),
        latin1,
    ];
    for saved in ways {
        let project = Project::with(&[]);
        project.write("main.py", &saved);
        project.covlens("run -- python main.py").exits(0);
        let file = &project.json("report main.py")["files"][0];
        assert_eq!(file["covered_lines"], json!([2, 3, 4]), "{saved:?}");
        assert_eq!(ratio(file, "conditions"), "3/4");
        project
            .covlens("report main.py")
            .prints("2 + word = 'é")
            .prints("6 ! \ty = 2");
    }
}

#[test]
fn the_standard_library_takes_its_probes_on_every_python() {
    let copy = "import shutil, sysconfig\nfor name in 'asyncio', 'email', 'importlib':\n    \
                shutil.copytree(sysconfig.get_path('stdlib') + '/' + name, 'library/' + name)";
    let compile_all = "\
import glob, importlib.machinery, os
for path in glob.glob(os.path.abspath('library/**/*.py'), recursive=True):
    code = importlib.machinery.SourceFileLoader('name', path).get_code('name')
    print(any(type(constant).__name__ == 'Probe' for constant in code.co_consts))
";
    for version in EVERY_PYTHON {
        let project =
            Project::with(&[("fetch.py", copy), ("main.py", compile_all)]).on_python(version);
        project.plain("python -I fetch.py").exits(0);
        let output = project.covlens("run -- python main.py").exits(0);
        assert!(output.stdout.matches("True").count() > 60, "on {version}");
        assert_eq!(project.json("report")["skipped"], json!([]), "on {version}");
    }
}
