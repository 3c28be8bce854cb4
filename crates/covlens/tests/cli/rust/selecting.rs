use super::{ABCD, project};
use crate::affected::{edit, selected, selected_by};
use crate::support::Project;

const UNIT_TESTS: &str = "\
pub const LIMIT: u8 = 9;
pub fn notes() -> &'static str { include_str!(\"../notes.txt\") }
pub fn table() -> u8 {
    static TABLE: std::sync::OnceLock<u8> = std::sync::OnceLock::new();
    *TABLE.get_or_init(|| {
        d() + 10
    })
}
#[cfg(test)]
mod tests {
    fn helper() -> u8 { 7 }
    #[test] fn test_a() { assert!(super::a() > 0); }
    #[test] fn test_helper() { assert_eq!(helper(), 7); }
}
";

const INTEGRATION_TESTS: &str = "\
#[test] fn test_b() { assert!(m::b() > 0); }
#[test] fn test_fills() { m::table(); }
#[test] fn test_reads() { std::fs::read(\"data.bin\").unwrap(); }
#[test] fn test_uses() { m::table(); }
";

fn recorded() -> Project {
    let project = project(&[
        ("src/lib.rs", &format!("{ABCD}{UNIT_TESTS}")),
        ("tests/it.rs", INTEGRATION_TESTS),
        ("notes.txt", "old"),
        ("data.bin", "old"),
    ]);
    project.covlens("run").exits(0);
    project
}

#[test]
fn an_edit_selects_the_tests_that_could_notice_it() {
    let project = recorded();
    let by = |path, old, new| selected_by(&project, path, old, new);
    assert_eq!(by("src/lib.rs", "{ 2 }", "{ 5 }"), ["it::test_b"]);
    assert_eq!(
        by("src/lib.rs", "{ 2 }", "{\n    // Two.\n    2\n}"),
        [""; 0]
    );
    assert_eq!(
        by("src/lib.rs", "{ 4 }", "{ 5 }"),
        ["it::test_fills", "it::test_uses"]
    );
    assert_eq!(by("src/lib.rs", "a() > 0", "a() > 1"), ["tests::test_a"]);
    assert_eq!(
        by("src/lib.rs", "{ 7 }", "{ 8 }"),
        ["tests::test_a", "tests::test_helper"]
    );
    let with_new_test = "#[test] fn test_new() {}\n    fn helper";
    assert_eq!(
        by("src/lib.rs", "fn helper", with_new_test),
        ["tests::test_new"]
    );
    assert_eq!(by("tests/it.rs", "b() > 0", "b() > 1"), ["it::test_b"]);
    assert_eq!(by("data.bin", "old", "new"), ["it::test_reads"]);
    for (path, old, new) in [
        ("src/lib.rs", "= 9", "= 8"),
        ("notes.txt", "old", "new"),
        ("Cargo.toml", "0.1.0", "0.2.0"),
    ] {
        assert_eq!(by(path, old, new).len(), 6, "{path}");
    }
}

#[test]
fn only_the_selected_tests_run() {
    let project = recorded();
    edit(&project, "src/lib.rs", "{ 2 }", "{ 0 }");
    let arguments = project.covlens("affected --format args").exits(0).stdout;
    let by_hand = project.plain(&format!("cargo test {arguments}")).exits(101);
    let by_covlens = project.covlens("affected --run").exits(101);
    for output in [by_hand, by_covlens] {
        assert!(!output.stdout.contains("test_a"), "{}", output.stdout);
        output.prints("test test_b ... FAILED");
    }
    edit(&project, "src/lib.rs", "{ 0 }", "{ 2 }");
    project.covlens("affected --run").exits(0);
    assert_eq!(selected(&project), [""; 0]);
    assert_eq!(project.outcomes().len(), 6);
}

#[test]
fn the_tests_of_another_language_may_use_what_was_built_before() {
    let project = recorded();
    project.write("tool.py", "def run():\n    return 1\n");
    project.write(
        "test_tool.py",
        "import tool\ndef test_tool():\n    tool.run()\n",
    );
    project.covlens("run").exits(0);
    let names = selected_by(&project, "src/lib.rs", "{ 2 }", "{ 5 }");
    assert_eq!(names, ["it::test_b", "test_tool"]);
}

#[test]
fn running_the_doctests_again_leaves_no_other_test_owed() {
    let code = "/// ```\n/// assert_eq!(m::a::one(), 1);\n/// ```\npub fn one() -> u8 { 1 }\n\
                pub fn two() -> u8 { 2 }\n#[test] fn test_two() { two(); }\n";
    let project = project(&[
        ("src/lib.rs", "pub mod a;\npub fn unused() {}\n"),
        ("src/a.rs", code),
    ]);
    project.covlens("run").exits(0);
    project.write("src/a.rs", code.replace("{ 1 }", "{ 2 - 1 }"));
    let rerun = project.covlens("affected --run").exits(0);
    assert_eq!(rerun.stderr.matches("must run").count(), 1);
    assert!(!rerun.stdout.contains("test_two"), "{}", rerun.stdout);
}
