use serde_json::{Value, json};

use super::{ABCD, project, skipped};
use crate::support::Project;

fn measured(flags: &str, main: &str) -> (Project, Value) {
    let project = project(&[("src/main.rs", main)]);
    project
        .covlens(&format!("run {flags} -- cargo run"))
        .exits(0);
    let report = project.json("report src/main.rs");
    (project, report["files"][0].clone())
}

fn ratio(covered: u64, total: u64) -> Value {
    json!({ "covered": covered, "total": total })
}

#[test]
fn each_way_out_of_a_decision_is_a_branch() {
    let (project, file) = measured(
        "",
        "\
const fn twice(n: u8) -> u8 { n * 2 }
fn main() {
    let n = twice(std::hint::black_box(1));
    if n > 1 || n == 0 {
        println!();
    }
    for _ in 0..n {
        break;
    }
    while n > 5 {
        println!();
    }
    let Some(n) = n.checked_add(1) else {
        return;
    };
    match n {
        0 => println!(),
        _ => (),
    }
    None::<u8>.map(|it| it + 1);
}
",
    );
    assert_eq!(project.lines("src/main.rs", "missed"), [11, 14, 17]);
    assert_eq!(file["totals"]["branches"], ratio(5, 10));
    assert_eq!(file["totals"]["conditions"], ratio(1, 2));
    assert_eq!(file["totals"]["functions"], ratio(2, 3));
}

#[test]
fn a_path_counts_only_if_one_call_took_it() {
    let (_, file) = measured(
        "--paths",
        "\
fn two_ifs(a: bool, b: bool) -> u8 {
    if a {
        println!();
    }
    if b {
        println!();
    }
    return 0;
}
fn main() {
    two_ifs(true, true);
    two_ifs(false, false);
}
",
    );
    assert_eq!(file["functions"][0]["totals"]["paths"], ratio(4, 6));
    assert_eq!(file["functions"][0]["totals"]["branches"], ratio(4, 4));
}

#[test]
fn tests_and_ignored_code_are_no_sources_and_functions_in_macros_are_listed() {
    let library = "\
pub fn a() -> u8 { 1 }
// covlens: ignore
pub fn b() -> u8 { 2 }
macro_rules! getter { ($name:ident) => { pub fn $name() -> u8 { 3 } }; }
getter!(c);
#[cfg(test)]
mod checks;
#[cfg(all(test, unix))]
mod inline { pub fn helper() -> u8 { 4 } }
#[test]
fn test_a() { a(); inline::helper(); }
";
    let project = project(&[
        ("src/lib.rs", library),
        ("src/checks.rs", "mod deeper;\n"),
        (
            "src/checks/deeper.rs",
            "#[test] fn test_c() { crate::c(); }\n",
        ),
        ("examples/demo.rs", "fn main() {}\n"),
        ("build.rs", "fn main() {}\n"),
        ("target/debug/out.rs", ABCD),
    ]);
    project.covlens("run").exits(0);
    assert_eq!(project.paths(), ["src/lib.rs"]);
    assert_eq!(project.json("report")["totals"]["lines"], ratio(1, 1));
    assert_eq!(
        skipped(&project),
        ["src/lib.rs: the functions in the macro `getter!`"]
    );
}

#[test]
fn a_copy_with_other_names_is_found() {
    let function = |name: &str| {
        let steps = (0..12).map(|it| match it % 3 {
            0 => format!("    if {name} > {it} {{ total += {name}.pow({it}); }}\n"),
            1 => format!("    total = total.max({name}{});\n", " + 1".repeat(it)),
            _ => format!(
                "    while total > {name} {{ total -= {}1; }}\n",
                "2 * ".repeat(it)
            ),
        });
        let steps: String = steps.collect();
        format!("pub fn f({name}: u32) -> u32 {{\n    let mut total = 0;\n{steps}    total\n}}\n")
    };
    let project = project(&[("src/a.rs", &function("x")), ("src/b.rs", &function("y"))]);
    project
        .covlens("duplicates")
        .exits(0)
        .prints("src/a.rs:1")
        .prints("src/b.rs:1");
}
