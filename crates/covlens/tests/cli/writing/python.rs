//! A Python project's coverage, for genhtml, diff-cover and an XML parser.

use serde_json::{Value, json};

use super::{Figure, our_figure, read, recorded_shop, run_tool, save_report, shop};
use crate::support::Project;

const LINES: Figure = (8, 11);
const BRANCHES: Figure = (4, 8);
const FUNCTIONS: Figure = (3, 5);

#[test]
fn genhtml_gives_our_figures() {
    let project = recorded_shop();
    save_report(&project, "lcov", "lcov.info");
    let mut genhtml = project.command("genhtml");
    genhtml.args(["--branch-coverage", "-o", "html", "lcov.info"]);
    let output = genhtml.output().expect("genhtml is needed: install lcov");
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{output:?}");

    let figures = [
        ("lines", LINES),
        ("branches", BRANCHES),
        ("functions", FUNCTIONS),
    ];
    for (measure, (covered, total)) in figures {
        assert_eq!(our_figure(&project, measure), (covered, total));
        let figure = format!("({covered} of {total} {measure})");
        assert!(printed.contains(&figure), "no {figure} in:\n{printed}");
    }
}

#[test]
fn diff_cover_finds_the_missed_lines() {
    let project = shop();
    let git = "git -c user.name=A -c user.email=a@example.com";
    for command in [
        "init",
        "commit --allow-empty -m start",
        "tag start",
        "add .",
    ] {
        project.plain(&format!("{git} {command}")).exits(0);
    }
    project.covlens("run -- python -m pytest").exits(0);

    for (format, path) in [("lcov", "lcov.info"), ("cobertura", "coverage.xml")] {
        save_report(&project, format, path);
        let arguments = [path, "--compare-branch=start", "--format=json:found.json"];
        run_tool(&project, "readers/bin/diff-cover", &arguments);
        let found: Value = serde_json::from_str(&read(&project, "found.json")).unwrap();
        assert_eq!(found["total_num_lines"], LINES.1, "{format}");
        let missed = |path| &found["src_stats"][path]["violation_lines"];
        assert_eq!(*missed("src/shop.py"), json!([5, 11]), "{format}");
        assert_eq!(*missed("idle.py"), json!([1]), "{format}");
    }
}

/// What a Python expression makes of the `root` of a report.
fn from_xml(project: &Project, format: &str, expression: &str) -> Value {
    save_report(project, format, "report.xml");
    let script = format!(
        "import json, xml.etree.ElementTree as tree\n\
         root = tree.parse('report.xml').getroot()\n\
         print(json.dumps({expression}))"
    );
    let output = run_tool(project, "readers/bin/python", &["-c", &script]);
    serde_json::from_str(&output.stdout).unwrap()
}

#[test]
fn coberturas_own_sums_are_ours() {
    let root = from_xml(&recorded_shop(), "cobertura", "root.attrib");
    let sum = |name: &str| root[name].as_str().unwrap().parse::<u64>().unwrap();
    assert_eq!((sum("lines-covered"), sum("lines-valid")), LINES);
    assert_eq!((sum("branches-covered"), sum("branches-valid")), BRANCHES);
    assert_eq!(root["line-rate"], "0.727273");
    assert_eq!(root["branch-rate"], "0.500000");
}

#[test]
fn sonarqube_gets_each_line_with_its_branches() {
    let expression =
        "[root.attrib, {file.get('path'): [it.attrib for it in file] for file in root}]";
    let found = from_xml(&recorded_shop(), "sonar", expression);
    assert_eq!(found[0], json!({"version": "1"}));
    assert_eq!(
        found[1]["idle.py"],
        json!([{"lineNumber": "1", "covered": "false"}])
    );
    let lines = found[1]["src/shop.py"].as_array().unwrap();
    assert_eq!(lines.len(), 10);
    let deciding = lines
        .iter()
        .filter(|it| it.get("branchesToCover").is_some());
    let deciding = deciding.map(|it| {
        ["lineNumber", "coveredBranches", "branchesToCover"].map(|name| it[name].as_str().unwrap())
    });
    assert_eq!(
        Vec::from_iter(deciding),
        [["4", "1", "2"], ["6", "1", "2"], ["9", "2", "4"]]
    );
}

#[test]
fn an_odd_path_stays_text_or_is_left_out() {
    let names = ["a <&\"> b.py", "line\nbreak.py", "escape\u{1b}.py"];
    let project = Project::with(&names.map(|name| (name, "x = 1\n")));
    project.write("main.py", "x = 1\n");
    project.covlens("run -- python main.py").exits(0);

    let paths = "[it.get('filename') or it.get('path') for it in root.iter() \
                 if it.tag in ('class', 'file')]";
    for format in ["cobertura", "sonarqube"] {
        let found = from_xml(&project, format, paths);
        assert_eq!(found, json!([names[0], names[1], "main.py"]));
        (project.covlens(&format!("report --format {format}")))
            .says("left out files with a control character in their path: escape\\u{1b}.py");
    }
    let lcov = project.covlens("report --format lcov").exits(0);
    let lcov = lcov.says("left out files with a line break in their path: line\\nbreak.py");
    assert_eq!(lcov.stdout.matches("SF:").count(), 3);
}
