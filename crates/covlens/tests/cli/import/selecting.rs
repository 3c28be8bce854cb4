//! `affected` on imported coverage.

use super::{ABC, affected, import, lcov, lcov_by_test, sources};

#[test]
fn an_edit_selects_the_tests_that_reached_it() {
    let project = sources(&["lib.c"]);
    import(
        &project,
        "lcov.info",
        lcov_by_test(&[("test_a", 2), ("test_b", 5)]),
    );
    let edits: [(&str, &str, &[&str]); 6] = [
        ("", "", &[]),
        ("return 1", "return 0", &["test_a"]),
        ("  return 2", "  log();\n  return 2", &["test_b"]),
        ("int b", "// Two.\nint b", &[]),
        ("return 3", "return 0", &[]),
        ("int a", "#define b c\nint a", &["all"]),
    ];
    for (old, new, expected) in edits {
        project.write("lib.c", ABC.replace(old, new));
        assert_eq!(affected(&project), expected, "{new}");
    }
}

#[test]
fn what_no_report_can_tell_selects_all() {
    let project = sources(&["lib.c", "lib.h"]);
    import(&project, "lcov.info", lcov_by_test(&[("test_a", 2)]));
    project.write("lib.h", "");
    assert_eq!(affected(&project), ["all"]);

    import(&project, "lcov.info", lcov("lib.c", &[2]));
    project.write("lib.c", ABC.replace("return 1", "return 0"));
    assert_eq!(affected(&project), ["all"]);
}
