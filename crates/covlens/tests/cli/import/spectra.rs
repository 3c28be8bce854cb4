//! Spectra from other tools, in languages that covlens can and cannot parse.

use serde_json::{Value, json};

use super::{ABC, lcov_by_test, sources};
use crate::support::{Output, Project};

/// Of `lib.c`. Only `second` reaches `b`, and fails.
fn spectrum() -> Value {
    let function = |name, line: u32| json!({"path": "lib.c", "name": name, "line": line, "end_line": line + 2});
    json!({
        "spectrum": 1,
        "functions": [function("a", 1), function("b", 4), function("c", 7)],
        "tests": [
            {"id": "first", "outcome": "passed", "reached": [0]},
            {"id": "second", "outcome": "failed", "message": "3", "duration_ms": 1.5, "reached": [0, 1]},
            {"id": "third", "outcome": "passed", "reached": []},
        ],
    })
}

fn import(project: &Project, spectrum: &Value, flags: &str) -> Output {
    project.write("spectrum.json", spectrum.to_string());
    project.covlens(&format!("import spectrum.json {flags}"))
}

fn selected(project: &Project) -> Vec<String> {
    project.tests("affected").into_keys().collect()
}

#[test]
fn a_spectrum_needs_no_parser() {
    let project = sources(&["lib.c"]);
    import(&project, &spectrum(), "")
        .exits(0)
        .says("functions 66.");
    let suspects = project.json("suspects --level function");
    assert_eq!(suspects["suspects"][0]["function"], "b");
    assert_eq!(project.tests("tests")["second"]["message"], "3");
    assert_eq!(project.tests_at("lib.c:2"), ["first", "second"]);

    project.write("lib.c", ABC.replace("return 1", "return 4"));
    assert_eq!(selected(&project), ["first", "second"]);
    project.write("lib.c", ABC.replace("return 3", "return 4"));
    assert_eq!(selected(&project), ["second"]);
    project.write("lib.c", ABC.replace("3;", "3;\n}\nint d() {\n  return 4;"));
    assert_eq!(project.json("affected")["all"], true);
}

#[test]
fn a_known_language_gives_lines_and_complexity() {
    let source = "def a(x):\n    def inner():\n        return 1\n    return inner if x else 2\n";
    let project = Project::with(&[("lib.py", source)]);
    let mut spectrum = json!({
        "spectrum": 1,
        "functions": [{"path": "lib.py", "name": "a"}],
        "tests": [
            {"id": "first", "outcome": "passed", "reached": [0]},
            {"id": "second", "outcome": "passed", "reached": []},
        ],
    });
    import(&project, &spectrum, "").exits(0);
    let file = &project.json("report lib.py")["files"][0];
    assert_eq!(file["complexity"], 2);
    assert_eq!(
        file["totals"]["functions"],
        json!({"covered": 1, "total": 1})
    );

    project.write("lib.py", source.replace("else 2", "else 3"));
    assert_eq!(selected(&project), ["first"]);
    project.write("lib.py", source.replace("return 1", "return 3"));
    assert_eq!(project.json("affected")["all"], true);

    spectrum["functions"][0]["name"] = json!("gone");
    import(&project, &spectrum, "")
        .exits(0)
        .says("`gone` was not found");
}

#[test]
fn the_user_chooses_the_code_under_test() {
    let project = sources(&["lib.c", "core/lib.c"]);
    let mut spectrum = spectrum();
    spectrum["functions"][1]["path"] = json!("core/lib.c");
    project.write("covlens.toml", "sources = ['core']");
    import(&project, &spectrum, "").exits(0);
    assert_eq!(project.paths(), ["core/lib.c"]);
    assert_eq!(
        project.outcomes(),
        ["first passed", "second failed", "third passed"]
    );
    import(&project, &spectrum, "--source lib.c").exits(0);
    assert_eq!(project.paths(), ["lib.c"]);
    import(&project, &spectrum, "--source other")
        .exits(2)
        .says("`other` matches no file");
}

#[test]
fn a_file_that_another_format_tells_of_too_selects_all_tests() {
    let project = sources(&["lib.c"]);
    project.write("lines.info", lcov_by_test(&[("fourth", 8)]));
    import(&project, &spectrum(), "lines.info").exits(0);
    project.write("lib.c", ABC.replace("return 3", "return 4"));
    assert_eq!(project.json("affected")["all"], true);
}

#[test]
fn a_run_that_was_cut_short_makes_an_incomplete_record() {
    let project = sources(&["lib.c"]);
    let mut spectrum = spectrum();
    spectrum["complete"] = json!(false);
    import(&project, &spectrum, "").exits(0);
    assert_eq!(project.json("report")["complete"], false);
}

#[test]
fn a_wrong_spectrum_is_refused_with_the_cause() {
    let project = sources(&["lib.c"]);
    for (place, value, cause) in [
        ("/spectrum", json!(2), "its `spectrum` is 2"),
        ("/tests/0/reached/0", json!(3), "lacks the index 3"),
        ("/tests/0/outcome", json!("ok"), "the `outcome` \"ok\""),
        ("/functions/0/line", json!(0), "lines start at 1"),
        ("/functions/0/line", json!(9), "past its `end_line`"),
        (
            "/functions/1",
            spectrum()["functions"][0].clone(),
            "listed twice",
        ),
    ] {
        let mut spectrum = spectrum();
        *spectrum.pointer_mut(place).unwrap() = value;
        import(&project, &spectrum, "").exits(2).says(cause);
    }
}
