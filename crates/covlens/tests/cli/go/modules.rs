use super::{ABCD, tests_at, with_go};
use crate::support::Project;

const LIBRARY: [(&str, &str); 2] = [
    ("lib/go.mod", "module example.com/m\ngo 1.12\n"),
    ("lib/m.go", ABCD.1),
];
const USES_LIBRARY: &str =
    "package app\nimport (\"testing\"; \"example.com/m\")\nfunc TestApp(*testing.T) { m.A() }";

fn suites(project: &Project) -> Vec<String> {
    let tests = project.tests("tests").into_values();
    let names = tests.map(|test| test["suite"].as_str().unwrap().to_owned());
    names.collect()
}

#[test]
fn a_workspace_is_one_suite_and_a_module_that_it_leaves_out_is_another() {
    let own_test = "package tool\nimport \"testing\"\nfunc TestTool(*testing.T) {}";
    let files = [
        (
            "go.work",
            "go 1.22\nuse (\n\t./lib\n\t./app // the program\n)\n",
        ),
        ("app/go.mod", "module example.com/app\ngo 1.22\n"),
        ("app/app_test.go", USES_LIBRARY),
        ("tool/go.mod", "module example.com/tool\ngo 1.22\n"),
        ("tool/tool_test.go", own_test),
    ];
    let project = with_go(Project::with(&[&LIBRARY[..], &files].concat()));
    project.covlens("run").exits(0);
    assert_eq!(suites(&project), ["go", "go:tool"]);
    assert_eq!(project.tests_at("lib/m.go:2"), ["example.com/app.TestApp"]);
}

#[test]
fn a_module_in_a_subfolder_is_a_suite_that_reaches_the_module_it_replaces() {
    let module =
        "module app\ngo 1.22\nrequire example.com/m v1.0.0\nreplace example.com/m => ../lib\n";
    let files = [("app/go.mod", module), ("app/app_test.go", USES_LIBRARY)];
    let project = with_go(Project::with(&[&LIBRARY[..], &files].concat()));
    project.covlens("run").exits(0);
    assert_eq!(suites(&project), ["go:app"]);
    assert_eq!(tests_at(&project, "lib/m.go:2"), ["TestApp"]);
}

#[test]
fn vendored_code_is_built_but_not_measured() {
    let project = with_go(Project::with(&[
        (
            "go.mod",
            "module app\ngo 1.14\nrequire example.com/m v1.0.0\n",
        ),
        ("app.go", "package app\nfunc init() { println() }"),
        ("app_test.go", USES_LIBRARY),
        ("vendor/example.com/m/m.go", ABCD.1),
        (
            "vendor/modules.txt",
            "# example.com/m v1.0.0\n## explicit\nexample.com/m\n",
        ),
    ]));
    project.covlens("run").exits(0);
    assert_eq!(project.paths(), ["app.go"]);
    assert_eq!(project.lines("app.go", "covered"), [2]);
    assert_eq!(tests_at(&project, "app.go:2"), [""; 0]);
}
